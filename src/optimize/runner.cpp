#include <algorithm>
#include <set>

#include "analysis/ssa_form.hpp"
#include "edit/declarations.hpp"
#include "ir/loader.hpp"
#include "ir/writer.hpp"
#include "optimize/observer.hpp"
#include "optimize/pass_table.hpp"
#include "optimize/run_pass.hpp"
#include "optimize/size_guard.hpp"
#include "optimize/validation.hpp"
#include "passes/module/forward_references.hpp"
#include "spur/optimize.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

void check_version(const binary::Header& header, TargetEnv env) {
  if (header.version <= spirv_version(1, describe(env).spirv_minor)) return;
  fail_at(ErrorKind::InvalidBinary, {.index = 1}, "SPIR-V {}.{} is too new for the environment {}",
          header.version >> 16, header.version >> 8 & 0xFF, describe(env).name);
}

// A kernel that gains the Shader capability falls under more rules than a pass can check.
bool run_checked(const PassInfo& pass, PassContext& context, const RunValidation& validation) {
  const ir::Features& features = context.module.features;
  const bool was_shader = features.has(Capability::Shader);
  const bool changed = run_pass(pass, context);
  if (!was_shader && features.has(Capability::Shader))
    validation.check_new_shader(ir::write(context.module, UINT32_MAX), pass.flag);
  return changed;
}

void report_idleness(const PassInfo& pass, const PassContext& context,
                     const OptimizeOptions& options) {
  if (const std::optional<std::string> obstacle = obstacle_to(pass, context.module)) {
    options.on_idle_flag(fmt::format("{} is skipped: Spur cannot safely change a module with {}",
                                     pass.flag, *obstacle));
  }
  for (const std::string& subject : context.not_found)
    options.on_idle_flag(fmt::format("{}: the module has no {}", pass.flag, subject));
}

bool relies_on_meaning(const Pipeline& pipeline) {
  return std::ranges::any_of(pipeline.steps(), [](const Pipeline::Step& step) {
    return step.pass->kind != PassKind::Structural;
  });
}

// A recipe meets one loop many times, and inlining copies it.
std::set<std::string> warnings_of(const ir::Module& module) {
  std::set<std::string> warnings;
  for (const auto& [subject, message] : module.refusals) {
    if (!subject.is_erased())
      warnings.insert(fmt::format("{}, {}", ir::describe_place(subject), message));
  }
  if (module.has_too_many_debug_copies) {
    warnings.insert(
        "debug information on local variables and inlined calls is dropped, since its copies "
        "would pass the limit");
  }
  return warnings;
}

std::unique_ptr<ir::Module> load_input(std::span<const uint32_t> words, const Pipeline& pipeline,
                                       const OptimizeOptions& options,
                                       const RunValidation& validation, StepObserver& observer) {
  const binary::View view(words);
  check_version(view.header(), options.env);
  observer.finished("decode");
  if (options.validate_input) {
    validation.check_input(view);
    observer.finished("validate");
  }
  // Only now, so that it takes the memory that the validator has left in the cache.
  auto module = std::make_unique_for_overwrite<ir::Module>();
  ir::load(view, *module);
  if (!options.validate_input && relies_on_meaning(pipeline) && !ir::is_in_ssa_form(*module))
    validation.check_input(view);
  observer.finished("load");
  return module;
}

std::vector<uint32_t> run(std::span<const uint32_t> words, const Pipeline& pipeline,
                          const OptimizeOptions& options) {
  StepObserver observer(static_cast<bool>(options.on_timing), options.bisect_limit);
  const RunValidation validation(words, pipeline, options);
  std::unique_ptr<ir::Module> storage = load_input(words, pipeline, options, validation, observer);
  ir::Module& module = *storage;
  observer.verify_only_if_sound(module);

  const PassSettings settings{options.preserve_bindings, options.preserve_spec_constants,
                              options.preserve_interface, options.strict_float};
  const auto snapshot = [&](std::string_view flag) {
    if (options.on_snapshot) options.on_snapshot(flag, ir::write(module, UINT32_MAX));
  };
  for (const Pipeline::Step& step : pipeline.steps()) {
    snapshot(step.pass->flag);
    PassContext context{module, settings, step.argument, observer};
    context.settings.preserve_interface |= step.preserve_interface;
    const auto work = [&] { return run_checked(*step.pass, context, validation); };
    std::optional<SizeGuard> guard;
    if (step.pass->never_grows)
      guard.emplace(module, &step == pipeline.steps().data() ? words : std::span<const uint32_t>());
    module.edited |= step.pass->kind == PassKind::Recipe
                         ? observer.uncounted_step(step.pass->flag, module, work)
                         : observer.step(step.pass->flag, module, work);
    if (guard) guard->undo_growth();
    // The pass may have replaced what an instruction looked ahead to.
    if (module.edited && module.features.has(Extension::SPV_KHR_relaxed_extended_instruction))
      passes::fix_forward_references(module);
    if (options.on_idle_flag) report_idleness(*step.pass, context, options);
    if (options.validate_after_each_pass)
      validation.check_result(ir::write(module, options.max_id_bound), step.pass->flag);
  }
  snapshot({});
  if (observer.stopped_early() && options.on_bisect_stop)
    options.on_bisect_stop(observer.last_step(), observer.last_place());
  if (options.on_warning) std::ranges::for_each(warnings_of(module), options.on_warning);

  std::vector<uint32_t> output = ir::write(module, options.max_id_bound);
  observer.finished("write");
  if (options.validate_output) {
    if (observer.stopped_early()) {
      validation.check_result(output, "optimization");
    } else {
      validation.check_final_result(output, std::move(storage));
    }
    observer.finished("validate output");
  }
  for (const StepObserver::Timing& timing : observer.timings())
    options.on_timing(timing.step, std::chrono::nanoseconds(timing.nanoseconds));
  return output;
}

}  // namespace

Result<std::vector<uint32_t>> optimize(std::span<const uint32_t> module, const Pipeline& pipeline,
                                       const OptimizeOptions& options) {
  return catch_failures([&] {
    try {
      return run(module, pipeline, options);
    } catch (const Failure& failure) {
      // If a pass stumbled over an invalid module, the validator can name the cause.
      if (failure.diagnostic.kind == ErrorKind::Internal && !options.validate_input)
        RunValidation(module, pipeline, options).check_input(binary::View(module));
      throw;
    }
  });
}

}  // namespace spur
