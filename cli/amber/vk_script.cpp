#include "amber/vk_script.hpp"

#include <algorithm>

#include "amber/expectation.hpp"
#include "text/lines.hpp"

namespace spur::cli::amber {
namespace {

class VkScript {
 public:
  VkScript(std::string_view text, std::optional<TargetEnv> env, Device device)
      : words_(text), env_(env), device_(std::move(device)) {
    pipeline_.settings.entry_point = "main";
    pipeline_.settings.subgroup_size = device_.settings.subgroup_size;
  }

  Outcome run() {
    while (words_.skip_blank_lines()) on_line(words_.line(), [&] { read_section(); });
    run_all(commands_);
    return std::move(outcome_);
  }

 private:
  // As in Amber, a size counts items of the first type with which the buffer is used.
  struct Storage {
    Buffer buffer;
    uint32_t items = 0;
    uint32_t item_size = 0;
  };

  bool is_in_section() { return words_.skip_blank_lines() && !words_.peek().starts_with('['); }

  void read_section() {
    const size_t line = words_.line();
    std::string name(words_.take("a section"));
    while (!words_.peek().empty()) (name += ' ') += words_.take("");
    const std::string_view format = name == "[compute shader]"             ? "GLSL"
                                    : name == "[compute shader spirv]"     ? "SPIRV-ASM"
                                    : name == "[compute shader spirv hex]" ? "SPIRV-HEX"
                                                                           : "";
    if (!format.empty()) {
      shader_ = compile_shader(format, words_.take_section(), env_, line, line + 1);
      pipeline_.shader = &shader_;
    } else if (name == "[require]") {
      while (is_in_section()) device_.enable(words_.take(""));
    } else if (name == "[test]") {
      for (; is_in_section(); words_.end_line()) read_command();
    } else if (name == "[comment]") {
      words_.take_section();
    } else {
      words_.fail("{} is not supported, only compute shaders", name);
    }
  }

  void read_command() {
    line_ = words_.line();
    const std::string_view keyword = words_.take("a command");
    if (keyword == "compute") return read_compute();
    if (keyword == "ssbo") return read_ssbo();
    if (keyword == "uniform") return read_uniform();
    if (keyword == "probe" && words_.accept("ssbo")) return read_probe();
    if (keyword != "tolerance") words_.fail("this '{}' command is not supported", keyword);
    tolerances_ = take_tolerances(words_);
  }

  void add(std::function<void()> work) { commands_.push_back({line_, std::move(work)}); }

  void read_compute() {
    if (words_.accept("entrypoint"))
      return add([this, name = words_.take("a name")] { pipeline_.settings.entry_point = name; });
    std::array<uint32_t, 3> workgroups{};
    for (uint32_t& count : workgroups) count = words_.take_count("a number of workgroups");
    add([this, workgroups] {
      if (!pipeline_.shader) fail(ErrorKind::InvalidArgument, "the script has no compute shader");
      dispatch(pipeline_, workgroups, device_);
    });
  }

  // As "binding" or "set:binding".
  Storage& take_storage() {
    const std::string_view word = words_.take("a binding");
    const size_t colon = word.find(':');
    const auto number = [&](std::string_view part) {
      return Words(part, line_).take_count("a set or a binding");
    };
    const std::pair<uint32_t, uint32_t> place(
        colon == word.npos ? 0 : number(word.substr(0, colon)), number(word.substr(colon + 1)));
    Storage& storage = storages_[place];
    storage.buffer.name = fmt::format("{}:{}", place.first, place.second);
    pipeline_.bindings[place] = {{&storage.buffer}};
    return storage;
  }

  Format take_format(Layout layout = Layout::Std430) {
    const std::optional<DataType> type = parse_glsl_type(words_.peek());
    if (!type) words_.unexpected("a type");
    words_.take("");
    return type->format(layout);
  }

  void grow(Storage& storage, double bytes = 0) {
    const double declared = static_cast<double>(storage.items) * std::max(storage.item_size, 1U);
    resize(storage.buffer, words_,
           std::max({bytes, declared, static_cast<double>(storage.buffer.bytes.size())}));
  }

  void use_as(Storage& storage, const Format& format) {
    storage.buffer.format = format;
    if (storage.item_size == 0) storage.item_size = format.size;
    grow(storage);
  }

  void read_ssbo() {
    Storage& storage = take_storage();
    if (words_.accept("subdata")) return read_values(storage, take_format());
    storage.items = words_.take_count("a size");
    grow(storage);
  }

  void read_uniform() {
    if (words_.accept("ubo")) {
      Storage& storage = take_storage();
      return read_values(storage, take_format(Layout::Std140));
    }
    pipeline_.push_constants = &push_constants_.buffer;
    read_values(push_constants_, take_format());
  }

  void read_values(Storage& storage, const Format& format) {
    use_as(storage, format);
    const size_t offset = words_.take_count("an offset");
    std::vector<uint64_t> values;
    while (values.empty() || values.size() % format.components.size() != 0 ||
           !words_.peek().empty())
      values.push_back(take_bits(words_, storage.buffer.component_of(values.size())));
    grow(storage, static_cast<double>(offset + storage.buffer.item_offset(values.size())));
    add([&buffer = storage.buffer, format, offset, values] {
      buffer.format = format;
      for (size_t i = 0; i < values.size(); ++i)
        buffer.component_of(i).store(
            std::span(buffer.bytes).subspan(offset + buffer.item_offset(i)), values[i]);
    });
  }

  void read_probe() {
    const Format format = take_format();
    Storage& storage = take_storage();
    use_as(storage, format);
    const uint32_t offset = words_.take_count("an offset");
    const Expectation test =
        parse_probe(words_, storage.buffer, offset,
                    words_.peek() == "~=" ? tolerances_ : std::vector<Tolerance>());
    add([this, &storage, format, test, line = line_] {
      storage.buffer.format = format;
      outcome_.count(line, test());
    });
  }

  Words words_;
  size_t line_ = 0;  // Of the command that is being read.
  std::optional<TargetEnv> env_;
  Device device_;
  Shader shader_;
  ComputePipeline pipeline_;
  std::map<std::pair<uint32_t, uint32_t>, Storage> storages_;
  Storage push_constants_{{.name = "push constants"}};
  std::vector<Tolerance> tolerances_;
  std::vector<Command> commands_;
  Outcome outcome_;
};

}  // namespace

bool is_vk_script(std::string_view text) {
  while (!text.empty()) {
    const std::string_view word = Words(text::take_line(text)).peek();
    if (!word.empty()) return word.starts_with('[');
  }
  return false;
}

Outcome run_vk_script(std::string_view text, std::optional<TargetEnv> env, const Device& device) {
  return VkScript(text, env, device).run();
}

}  // namespace spur::cli::amber
