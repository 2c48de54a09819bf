#include "targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "binary/view.hpp"
#include "spur/check.hpp"
#include "spur/inspect.hpp"
#include "spur/link.hpp"
#include "spur/optimize.hpp"
#include "spur/reflect.hpp"
#include "spur/text.hpp"

namespace spur::fuzz {
namespace {

constexpr std::string_view kRecipes[] = {"-O", "-Os", "--legalize-hlsl"};

constexpr std::string_view kPassesWithArguments[] = {
    "--convert-to-sampled-image=0:0 0:1",
    "--eliminate-dead-output-stores=1,PointSize",
    "--inst-bindless-check=length=1,init=1,buffer=1,texel=1",
    "--loop-fission=1",
    "--loop-fusion=64",
    "--loop-unroll-partial=3",
    "--modify-maximal-reconvergence=add",
    "--set-spec-const-default-value=0:1 1:0",
    "--struct-packing=UBO:std140",
    "--switch-descriptorset=0:3"};

std::vector<std::string_view> all_flags() {
  std::vector<std::string_view> flags(std::begin(kPassesWithArguments),
                                      std::end(kPassesWithArguments));
  for (const PassDescription& pass : describe_passes()) {
    if (pass.argument.empty() || pass.argument.starts_with('[')) flags.push_back(pass.flag);
  }
  return flags;
}

// The four bytes of a module's generator word.
class Choices {
 public:
  explicit Choices(std::span<const uint32_t> module) : bits_(module.size() > 2 ? module[2] : 0) {}
  uint32_t byte(uint32_t index) const { return bits_ >> 8 * index & 0xFF; }
  bool bit(uint32_t index) const { return (bits_ >> index & 1) != 0; }
  TargetEnv env() const { return target_envs()[byte(3) % target_envs().size()].env; }

 private:
  uint32_t bits_;
};

// Bad input may be refused, but must not be taken for a bug of Spur's.
template <typename T>
bool succeeded(const Result<T>& result, std::string_view work) {
  if (!result && result.error().kind == ErrorKind::Internal)
    throw Finding{fmt::format("{}: {}", work, result.error().message)};
  return static_cast<bool>(result);
}

bool is_valid(std::span<const uint32_t> module, TargetEnv env = kDefaultTargetEnv) {
  return validate(module, env, {.friendly_names = false, .max_errors = 1}).empty();
}

void check_round_trip(const Words& module) {
  constexpr DisassembleOptions kPlain{.header = false, .friendly_names = false};
  const Result<std::string> text = disassemble(module, kPlain);
  if (!succeeded(text, "disassembling") || !is_valid(module)) return;
  const Result<Words> again = assemble(*text, {.preserve_numeric_ids = true});
  if (!again) throw Finding{"a valid module's text does not assemble: " + again.error().message};
  if (*disassemble(*again, kPlain) != *text) throw Finding{"the text changes on a round trip"};
}

void check_reflection(const Words& module) {
  const Result<Reflection> reflection = reflect(module);
  if (!succeeded(reflection, "reflect")) return;
  succeeded(to_json(*reflection), "reflect");
  const NamedReflection twice[] = {{*reflection, "a"}, {*reflection, "b"}};
  succeeded(merge_layouts(twice), "reflect --merge");
}

void check_decoder(std::string_view input) {
  const Words module = words_of(input);
  const Choices choices(module);
  const DisassembleOptions options{choices.bit(0), choices.bit(1), choices.bit(2),
                                   choices.bit(3), choices.bit(4), choices.bit(5),
                                   choices.bit(6), choices.bit(7), choices.bit(8)};
  if (!succeeded(disassemble(module, options), "disassembling")) return;
  switch (choices.byte(2) % 8) {
    case 0:
      succeeded(statistics(module), "stats");
      check_reflection(module);
      break;
    case 1: succeeded(lint(module), "lint"); break;
    case 2: succeeded(control_flow_graph(module, {.instructions = choices.bit(9)}), "cfg"); break;
    case 3:
      succeeded(embedded_sources(module), "objdump");
      succeeded(compiler_commands(module), "objdump");
      break;
    case 4: {
      Random random(choices.byte(3));
      std::optional<Draft> other = Draft::of(module);
      if (!other) break;
      mutate(*other, random);
      succeeded(diff(module, other->words(), {.ignore_order = choices.bit(9)}), "diff");
      break;
    }
    default: check_round_trip(module);
  }
}

void check_assembler(std::string_view input) {
  const Result<Words> module = read_module(input, {.preserve_numeric_ids = input.size() % 2 == 0});
  if (!succeeded(module, "assembling") && module.error().position.index > input.size())
    throw Finding{"an error lies past the end of the text"};
}

void check_validator(std::string_view input) {
  const Words module = words_of(input);
  const Choices choices(module);
  const ValidateOptions options{.relax_struct_store = choices.bit(0),
                                .relax_logical_pointer = choices.bit(1),
                                .before_hlsl_legalization = choices.bit(2),
                                .scalar_block_layout = choices.bit(3),
                                .buffer_descriptor = {choices.bit(4) ? 16U : 0, 8},
                                .max_errors = choices.bit(5) ? 0U : 20};
  for (const ValidationError& error : validate(module, choices.env(), options)) {
    if (error.category == RuleCategory::Resources) throw Finding{"validating: " + error.message};
  }
}

void check_optimizer(std::string_view input) {
  const Words module = words_of(input);
  const Choices choices(module);
  Pipeline pipeline;
  for (const std::string& flag : chosen_passes(module)) {
    if (const std::optional<Diagnostic> error = pipeline.add(flag)) throw Finding{error->message};
  }
  succeeded(optimize(module, pipeline,
                     {.preserve_interface = choices.bit(24),
                      .strict_float = choices.bit(25),
                      .validate_input = false}),
            "optimizing");
}

// Each magic number begins a module.
std::vector<Words> modules_of(std::string_view input) {
  std::vector<Words> modules;
  for (const uint32_t word : words_of(input)) {
    if (modules.empty() || word == binary::kMagic) modules.emplace_back();
    modules.back().push_back(word);
  }
  return modules;
}

void check_linker(std::string_view input) {
  const std::vector<Words> modules = modules_of(input);
  std::vector<LinkInput> inputs;
  for (const Words& module : modules) inputs.push_back({module, fmt::format("m{}", inputs.size())});
  const Choices choices(words_of(input));
  LinkOptions options{choices.bit(0), choices.bit(1), choices.bit(2), choices.bit(3), true};
  options.variants.require_capabilities = choices.bit(4) && choices.bit(5);
  succeeded(link(inputs, options), "linking");
}

void check_recipes(std::string_view input) {
  const Words module = words_of(input);
  TargetEnv env = Choices(module).env();
  if (!is_valid(module, env)) {
    env = kDefaultTargetEnv;
    if (!is_valid(module, env)) return;
  }
  for (const std::string_view recipe : kRecipes) {
    Pipeline pipeline;
    if (const std::optional<Diagnostic> error = pipeline.add(recipe)) throw Finding{error->message};
    const Result<Words> output = optimize(module, pipeline, {.env = env, .validate_input = false});
    const std::string work = fmt::format("{} for {}", recipe, describe(env).name);
    if (!output && output.error().kind == ErrorKind::LimitExceeded) continue;
    if (!output) throw Finding{fmt::format("{}: {}", work, output.error().message)};
    if (*output == module) continue;
    for (const ValidationError& error : validate(*output, env))
      throw Finding{fmt::format("{}: {}\n{}", work, error.message, error.instruction)};
    const Result<CheckReport> report = check(module, *output, {.env = env, .max_steps = 50'000});
    if (report && report->difference)
      throw Finding{fmt::format("{} changes {}", work, report->difference->what)};
  }
}

std::string mutant_module(std::string_view input, Random& random) {
  std::optional<Draft> draft = Draft::of(words_of(input));
  if (!draft) return {};
  mutate(*draft, random);
  return bytes_of(draft->words());
}

std::string mutant_text(std::string_view input, Random& random) {
  const Result<Words> module = assemble(input);
  if (!module) return {};
  const Result<std::string> text =
      disassemble(words_of(mutant_module(bytes_of(*module), random)),
                  {.indent = false, .friendly_names = random() % 2 == 0});
  return text ? *text : std::string();
}

std::string mutant_modules(std::string_view input, Random& random) {
  const std::vector<Words> modules = modules_of(input);
  std::string mutant;
  for (size_t i = 0, chosen = random(); i < modules.size(); ++i) {
    const std::string bytes = bytes_of(modules[i]);
    if (i != chosen % modules.size() || modules.size() == 1) mutant += bytes;
    if (i == chosen % modules.size()) mutant += mutant_module(bytes, random);
  }
  return mutant;
}

std::string valid_mutant(std::string_view input, Random& random) {
  const std::optional<Draft> original = Draft::of(words_of(input));
  for (int tries = 0; original && tries < 30; ++tries) {
    Draft draft = *original;
    mutate(draft, random);
    const std::string mutant = bytes_of(draft.words());
    if (mutant != input && is_valid(words_of(mutant))) return mutant;
  }
  return {};
}

constexpr Target kTargets[] = {
    {"decoder", check_decoder, mutant_module, 30},
    {"assembler", check_assembler, mutant_text, 80},
    {"validator", check_validator, mutant_module, 10},
    {"optimizer", check_optimizer, mutant_module, 5},
    {"linker", check_linker, mutant_modules, 10},
    {"recipes", check_recipes, valid_mutant, 0},
};

}  // namespace

std::span<const Target> targets() { return kTargets; }

Words words_of(std::string_view bytes) {
  Words words(bytes.size() / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  return words;
}

std::string bytes_of(std::span<const uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

// A byte past the flags chooses a recipe for the first place, and nothing for the other two.
std::vector<std::string> chosen_passes(std::span<const uint32_t> module) {
  static const std::vector<std::string_view> kFlags = all_flags();
  std::vector<std::string> flags;
  for (uint32_t place = 0; place < 3; ++place) {
    const uint32_t choice = Choices(module).byte(place);
    if (choice < kFlags.size()) {
      flags.emplace_back(kFlags[choice]);
    } else if (place == 0) {
      flags.emplace_back(kRecipes[choice % std::size(kRecipes)]);
    }
  }
  return flags;
}

}  // namespace spur::fuzz
