#include "targets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "binary/view.hpp"
#include "equivalence.hpp"
#include "spur/check.hpp"
#include "spur/execute.hpp"
#include "spur/inspect.hpp"
#include "spur/link.hpp"
#include "spur/optimize.hpp"
#include "spur/reduce.hpp"
#include "spur/reflect.hpp"
#include "spur/stage_inputs.hpp"
#include "spur/text.hpp"

namespace spur::fuzz {
namespace {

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

void check_linker(std::string_view input) {
  const std::vector<Words> modules = modules_of(input);
  std::vector<LinkInput> inputs;
  for (const Words& module : modules) inputs.push_back({module, fmt::format("m{}", inputs.size())});
  const Choices choices(words_of(input));
  LinkOptions options{choices.bit(0), choices.bit(1), choices.bit(2), choices.bit(3), true};
  options.variants.require_capabilities = choices.bit(4) && choices.bit(5);
  succeeded(link(inputs, options), "linking");
}

// What takes a valid module and is not the optimizer.
void check_readers(std::string_view input) {
  constexpr uint64_t kSteps = 20'000;
  const Words module = words_of(input);
  if (!is_valid(module)) return;
  const Choices choices(module);
  succeeded(statistics(module), "stats");
  succeeded(lint(module), "lint");
  succeeded(control_flow_graph(module, {.instructions = choices.bit(0)}), "cfg");
  check_reflection(module);
  succeeded(live_inputs(module), "--next-stage");
  succeeded(run(module, {.max_steps = kSteps, .seed = choices.byte(1)}), "run");
  expect_same(check(module, module, {.max_steps = kSteps}), "doing nothing");
  const reduction::Finders finders = reduction::builtin_finders();
  const ReduceOptions reducing{.finders = {finders[choices.byte(2) % finders.size()]},
                               .step_limit = 2};
  const auto takes_all = [](std::span<const uint32_t>) { return true; };
  succeeded(reduce(module, takes_all, reducing), "reduce");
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

std::string valid_mutants(std::string_view input, Random& random) {
  const std::vector<Words> modules = modules_of(input);
  std::string mutant;
  for (size_t i = 0, chosen = random(); i < modules.size(); ++i) {
    const std::string bytes = bytes_of(modules[i]);
    mutant += i == chosen % modules.size() ? valid_mutant(bytes, random) : bytes;
  }
  return mutant;
}

constexpr Target kTargets[] = {
    {"decoder", check_decoder, mutant_module, 30},
    {"assembler", check_assembler, mutant_text, 80},
    {"validator", check_validator, mutant_module, 10},
    {"optimizer", check_optimizer, mutant_module, 5},
    {"linker", check_linker, mutant_modules, 10},
    {"recipes", check_recipes, valid_mutant, 0},
    {"passes", check_passes, valid_mutant, 0},
    {"readers", check_readers, valid_mutant, 0},
    {"variants", check_variants, valid_mutant, 0},
    {"stages", check_stages_together, valid_mutants, 0},
};

}  // namespace

std::span<const Target> targets() { return kTargets; }

}  // namespace spur::fuzz
