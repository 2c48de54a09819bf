#include "equivalence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "spur/stages.hpp"
#include "targets.hpp"

namespace spur::fuzz {
namespace {

constexpr uint64_t kSteps = 50'000;

// How the flags begin that change results or the interface by design, or that replace what the
// interpreter has only a stand-in for.
constexpr std::string_view kChangingFlags[] = {"--amd-",
                                               "--convert-relaxed-",
                                               "--convert-to-sampled-",
                                               "--descriptor-",
                                               "--eliminate-dead-code-and-",
                                               "--eliminate-dead-output-",
                                               "--freeze-",
                                               "--graphics-",
                                               "--inst-",
                                               "--legalize-multidim-",
                                               "--modify-",
                                               "--remove-unused-interface-",
                                               "--replace-invalid-",
                                               "--resolve-",
                                               "--set-",
                                               "--split-",
                                               "--strip-",
                                               "--struct-",
                                               "--switch-",
                                               "--canonicalize-",
                                               "--compact-"};

bool keeps_behaviour(std::string_view flag) {
  return std::ranges::none_of(kChangingFlags,
                              [&](std::string_view start) { return flag.starts_with(start); });
}

// The one that the module chooses, if it is valid there.
std::optional<TargetEnv> valid_env(const Words& module) {
  for (const TargetEnv env : {Choices(module).env(), kDefaultTargetEnv}) {
    if (is_valid(module, env)) return env;
  }
  return std::nullopt;
}

Pipeline pipeline_of(std::span<const std::string> flags) {
  Pipeline pipeline;
  for (const std::string& flag : flags) {
    if (const std::optional<Diagnostic> error = pipeline.add(flag)) throw Finding{error->message};
  }
  return pipeline;
}

void expect_valid(const Words& output, TargetEnv env, std::string_view work) {
  for (const ValidationError& error : validate(output, env)) {
    // The input broke this rule too, but by way of memory that the validator cannot follow.
    if (error.message.ends_with("cannot depend on ViewIndex")) continue;
    throw Finding{fmt::format("{}: {}\n{}", work, error.message, error.instruction)};
  }
}

std::vector<SpecSetting> draw_settings(std::span<const SpecConstant> constants, Random& random) {
  std::vector<SpecSetting> settings;
  for (const SpecConstant& constant : constants) {
    const std::string id = std::to_string(constant.spec_id);
    if (std::ranges::count(settings, id, &SpecSetting::constant) != 0) continue;
    const uint32_t value = random() % 6;
    settings.push_back(
        {id, constant.type == "bool" ? fmt::to_string(value % 2 == 0) : fmt::to_string(value)});
  }
  return settings;
}

}  // namespace

void expect_same(const Result<CheckReport>& report, std::string_view work) {
  if (succeeded(report, work) && report->difference)
    throw Finding{fmt::format("{} changes {}", work, report->difference->what)};
}

void check_recipes(std::string_view input) {
  const Words module = words_of(input);
  const std::optional<TargetEnv> env = valid_env(module);
  if (!env) return;
  for (const std::string_view recipe : kRecipes) {
    const Result<Words> output = optimize(
        module, pipeline_of({{std::string(recipe)}}),
        {.env = *env, .validate_input = false, .validate_output = recipe == "--legalize-hlsl"});
    const std::string work = fmt::format("{} for {}", recipe, describe(*env).name);
    if (!output && output.error().kind == ErrorKind::LimitExceeded) continue;
    // The validator cannot see that a variable holds no resource, or one of several.
    if (!output && output.error().message.starts_with("cannot legalize")) continue;
    if (!output) throw Finding{fmt::format("{}: {}", work, output.error().message)};
    if (*output == module) continue;
    expect_valid(*output, *env, work);
    expect_same(check(module, *output, {.env = *env, .max_steps = kSteps}), work);
  }
}

void check_passes(std::string_view input) {
  const Words module = words_of(input);
  const std::optional<TargetEnv> env = valid_env(module);
  if (!env) return;
  const std::vector<std::string> flags = chosen_passes(module);
  const std::string work = fmt::format("{} for {}", fmt::join(flags, " "), describe(*env).name);
  // A pass may refuse a module that it does not suit. An invalid result is an internal error.
  const Result<Words> output =
      optimize(module, pipeline_of(flags), {.env = *env, .validate_input = false});
  if (succeeded(output, work) && *output != module && std::ranges::all_of(flags, keeps_behaviour))
    expect_same(check(module, *output, {.env = *env, .max_steps = kSteps}), work);
}

void check_variants(std::string_view input) {
  const Words module = words_of(input);
  const std::optional<TargetEnv> env = valid_env(module);
  if (!env) return;
  const Result<Specializer> prepared = Specializer::prepare(module, {}, {.env = *env});
  if (!succeeded(prepared, "preparing") || prepared->constants().empty()) return;
  Random random(Choices(module).byte(0) + 1);
  const std::vector<SpecSetting> settings = draw_settings(prepared->constants(), random);
  const Result<Words> variant = prepared->variant(settings);
  // Some values make a module invalid, which only specialize() notices.
  if (!succeeded(specialize(module, settings, {}, {.env = *env}), "specializing") ||
      !succeeded(variant, "a variant"))
    return;
  std::string defaults = "--set-spec-const-default-value=";
  for (const auto& [constant, value] : settings) defaults += fmt::format("{}:{} ", constant, value);
  const Result<Words> expected = optimize(module, pipeline_of({{defaults}}), {.env = *env});
  if (!succeeded(expected, defaults)) return;
  expect_valid(*variant, *env, "a variant");
  expect_same(check(*expected, *variant,
                    {.env = *env, .max_steps = kSteps, .varies_specialization = false}),
              "a variant");
}

void check_stages_together(std::string_view input) {
  constexpr TargetEnv kEnv = TargetEnv::Vulkan1_3;
  std::vector<StageModule> before;
  for (Words& module : modules_of(input)) {
    if (!is_valid(module, kEnv)) return;
    before.push_back({fmt::format("m{}", before.size()), std::move(module)});
  }
  const Result<std::vector<OptimizedStage>> stages = optimize_stages(before, {}, {.env = kEnv});
  if (!succeeded(stages, "the pipeline")) return;
  std::vector<StageModule> after = before;
  for (const OptimizedStage& stage : *stages) after[stage.index] = stage.module;
  expect_same(check_stages(before, after, {.env = kEnv, .max_steps = kSteps}), "the pipeline");
}

}  // namespace spur::fuzz
