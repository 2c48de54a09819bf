#include "amber/script.hpp"

#include "amber/dispatch.hpp"
#include "amber/expectation.hpp"
#include "amber/sampler.hpp"
#include "amber/vk_script.hpp"
#include "text/file_kind.hpp"
#include "text/lines.hpp"

namespace spur::cli::amber {
namespace {

constexpr std::string_view kAmberScript = "#!amber";

class Script {
 public:
  Script(std::string_view text, ShaderSources sources, Device device)
      : words_(text), sources_(std::move(sources)), device_(std::move(device)) {}

  Outcome run() {
    std::vector<Command> commands;
    while (words_.skip_blank_lines()) {
      on_line(words_.line(), [&] {
        if (!read_declaration())
          commands.push_back(words_.peek() == "REPEAT" ? read_repeat() : read_command());
        words_.end_line();
      });
    }
    run_all(commands);
    return std::move(outcome_);
  }

 private:
  bool read_declaration() {
    if (words_.accept("BUFFER") || words_.accept("IMAGE")) {
      const Words opening = words_;
      const std::string name(words_.peek());
      declared_.buffers.declare(opening, name,
                                parse_buffer(words_, declared_.structs, sources_.folder));
    } else if (words_.accept("STRUCT")) {
      const Words opening = words_;
      const std::string name(words_.take("a name"));
      declared_.structs.declare(opening, name, parse_struct(words_, declared_.structs));
    } else if (words_.accept("SHADER")) {
      if (!words_.accept("compute") && !words_.accept("multi"))
        words_.fail("'{}' shaders are not supported, only compute shaders", words_.peek());
      Shader& shader = declared_.shaders.declare(words_, std::string(words_.take("a name")), {});
      shader = parse_shader(words_, sources_);
    } else if (words_.accept("SAMPLER")) {
      BoundSampler& sampler =
          declared_.samplers.declare(words_, std::string(words_.take("a name")), {});
      sampler = parse_sampler(words_);
    } else if (words_.accept("VIRTUAL_FILE")) {
      std::string_view& text =
          sources_.virtual_files.declare(words_, std::string(words_.take("a path")), {});
      text = words_.take_text();
    } else if (words_.accept("PIPELINE")) {
      if (!words_.accept("compute"))
        words_.fail("'{}' pipelines are not supported, only compute pipelines", words_.peek());
      ComputePipeline fresh;
      fresh.settings.subgroup_size = device_.settings.subgroup_size;
      parse_pipeline(words_, declared_,
                     pipelines_.declare(words_, std::string(words_.take("a name")), fresh));
    } else if (words_.accept("DERIVE_PIPELINE")) {
      const std::string name(words_.take("a name"));
      words_.expect("FROM");
      parse_pipeline(words_, declared_, pipelines_.declare(words_, name, pipelines_.take(words_)));
    } else {
      return read_requirement();
    }
    return true;
  }

  bool read_requirement() {
    if (words_.accept("DEVICE_FEATURE")) {
      device_.enable(words_.take("a feature"));
    } else if (words_.accept("DEVICE_EXTENSION") || words_.accept("INSTANCE_EXTENSION") ||
               words_.accept("DEVICE_PROPERTY")) {
      words_.take("a name");
    } else if (words_.accept("SET")) {
      // Steps bound a run, not time.
      words_.expect("ENGINE_DATA");
      words_.expect("fence_timeout_ms");
      words_.take_count("a time");
    } else {
      return false;
    }
    return true;
  }

  Command read_repeat() {
    const size_t line = words_.line();
    words_.expect("REPEAT");
    const uint32_t count = words_.take_count("a count");
    std::vector<Command> body;
    for (words_.end_line(); !words_.accept_end(); words_.end_line()) body.push_back(read_command());
    return {line, [count, body] {
              for (uint32_t i = 0; i < count; ++i) run_all(body);
            }};
  }

  Command read_command() {
    const size_t line = words_.line();
    const std::string_view keyword = words_.take("a command");
    if (keyword == "RUN") return {line, read_run()};
    if (keyword == "COPY") return {line, read_copy()};
    if (keyword != "EXPECT") words_.fail("the command '{}' is not supported", keyword);
    return {line, [this, line, test = parse_expectation(words_, declared_.buffers)] {
              outcome_.count(line, test());
            }};
  }

  std::function<void()> read_run() {
    words_.accept("TIMED_EXECUTION");
    const ComputePipeline& pipeline = pipelines_.take(words_);
    std::array<uint32_t, 3> workgroups{};
    for (uint32_t& count : workgroups) count = words_.take_count("a number of workgroups");
    return [this, &pipeline, workgroups] { dispatch(pipeline, workgroups, device_); };
  }

  std::function<void()> read_copy() {
    const Buffer& source = declared_.buffers.take(words_);
    words_.expect("TO");
    Buffer& target = declared_.buffers.take(words_);
    if (source.format != target.format || (!target.bytes.empty() && source.size != target.size))
      words_.fail("'{}' and '{}' differ in type or size", source.name, target.name);
    return [&source, &target] {
      target.bytes = source.bytes;
      target.size = source.size;
    };
  }

  Words words_;
  ShaderSources sources_;
  Device device_;
  Declared declared_;
  Names<ComputePipeline> pipelines_{"pipeline"};
  Outcome outcome_;
};

}  // namespace

bool is_script(std::string_view contents) {
  contents = text::without_byte_order_mark(contents);
  return contents.starts_with(kAmberScript) || is_vk_script(contents);
}

Outcome run_script(std::string_view contents, const std::filesystem::path& folder,
                   std::optional<TargetEnv> env, const RunOptions& device) {
  std::string text;
  for (contents = text::without_byte_order_mark(contents); !contents.empty();)
    (text += text::take_line(contents)) += '\n';
  Device lenient{device};
  lenient.settings.validation = lenient_validation(device.validation);
  return text.starts_with(kAmberScript) ? Script(text, {folder, env}, lenient).run()
                                        : run_vk_script(text, env, lenient);
}

}  // namespace spur::cli::amber
