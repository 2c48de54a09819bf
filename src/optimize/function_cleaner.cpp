#include "optimize/function_cleaner.hpp"

#include "edit/cfg_editor.hpp"
#include "edit/pointers.hpp"
#include "edit/ssa_repair.hpp"
#include "optimize/observer.hpp"
#include "passes/control/empty_blocks.hpp"
#include "passes/control/if_conversion.hpp"
#include "passes/control/merge_blocks.hpp"
#include "passes/control/two_way_switches.hpp"
#include "passes/loops/exit_flags.hpp"
#include "passes/loops/hoist.hpp"
#include "passes/memory/borrowed_copies.hpp"
#include "passes/memory/chosen_copies.hpp"
#include "passes/memory/copy_propagation.hpp"
#include "passes/memory/output_shadows.hpp"
#include "passes/memory/promote.hpp"
#include "passes/memory/resource_phis.hpp"
#include "passes/memory/scalar_replacement.hpp"
#include "passes/scalar/branch_sharing.hpp"
#include "passes/scalar/constant_propagation.hpp"
#include "passes/scalar/dead_code.hpp"
#include "passes/scalar/range_folding.hpp"
#include "passes/scalar/shortcuts.hpp"
#include "passes/scalar/simplify.hpp"
#include "passes/scalar/struct_choices.hpp"
#include "passes/scalar/vectorize.hpp"

namespace spur {
namespace {

using namespace passes;

// A round is repeated only when it opened new ground, such as a level of nested loops unrolled.
// The bounds keep the cost linear; real shaders stay well inside them.
constexpr uint32_t kMaxValueRounds = 12;
constexpr uint32_t kMaxRangeRounds = 2;
constexpr uint32_t kMaxControlRounds = 3;

constexpr SimplifyPolicy kMergeRepeats{
    .numbers_values = true, .spans_blocks = true, .memory = TrackedMemory::ReadOnly};

}  // namespace

FunctionCleaner::FunctionCleaner(PassContext& context, CleanerPolicy policy)
    : observer_(context.observer),
      policy_(policy),
      folder_(context.module, context.settings.strict_float),
      unroller_(policy.unrolling),
      built_ins_(context.module) {}

template <typename Work>
bool FunctionCleaner::step(std::string_view name, Work&& work) {
  const bool changed = observer_.step(name, function_, [&] { return work(function_); });
  changed_ |= changed;
  return changed;
}

bool FunctionCleaner::clean(ir::Function function) {
  function_ = function;
  changed_ = was_simplified_ = false;
  if (function.entry().next()) step("unreachable blocks", ir::remove_unreachable_blocks);
  if (policy_.finishes) step("outputs", shadow_outputs);
  lift_variables();
  settle_values();
  remove_dead_code();
  for (uint32_t round = 0; round < kMaxControlRounds; ++round) {
    if (policy_.finishes) expose_loop_tests();
    bool exposed = tidy_control_flow();
    if (policy_.finishes)
      exposed |= step("vectors", [&](ir::Function f) { return vectorize(f, folder_); });
    if (!exposed) break;
    simplify();
    remove_dead_code();
  }
  if (policy_.finishes) finish();
  merge_blocks();
  changed_ |= observer_.uncounted_step("image handles", function,
                                       [&] { return ir::localize_image_handles(function); });
  return changed_;
}

void FunctionCleaner::finish() {
  const auto hoist = [](ir::Function f) {
    return hoist_loop_invariants(f, Hoisting::WithinRegisters);
  };
  // What leaves a loop may repeat what left another, or what follows it.
  if (!policy_.saves_size && step("hoisting", hoist)) {
    step("repeats",
         [&](ir::Function f) { return passes::simplify(f, folder_, kMergeRepeats).changed; });
  }
  step("shortcuts", [&](ir::Function f) { return take_shortcuts(f, policy_.saves_size); });
  if (policy_.saves_size) step("sharing", share_across_branches);
}

bool FunctionCleaner::lift_variables() {
  if (!ir::has_local_variables(function_)) return false;
  const bool split = step("scalar replacement", [&](ir::Function f) {
    const bool elided = elide_borrowed_copies(f);
    return split_aggregates(f, {.saves_size = policy_.saves_size}) || elided;
  });
  const PromotePolicy policy{.allows_illegal_phis = policy_.legalizes,
                             .allowance = policy_.saves_size ? kPhisForSize : kPhisForSpeed};
  return step("promotion", [&](ir::Function f) { return promote_variables(f, policy); }) || split;
}

bool FunctionCleaner::remove_copies() {
  if (!ir::has_local_variables(function_)) return false;
  return step("array copies", propagate_array_copies) ||
         (policy_.finishes && !policy_.saves_size &&
          step("chosen copies", propagate_chosen_copies));
}

// True if another run may find more.
bool FunctionCleaner::simplify() {
  SimplifyResult result;
  SimplifyPolicy policy = kSimplifyEverything;
  policy.resumes = std::exchange(was_simplified_, true);
  step("simplify",
       [&](ir::Function f) { return (result = passes::simplify(f, folder_, policy)).changed; });
  chooses_structs_ = result.chooses_structs;
  return result.unsettled;
}

// True if values may simplify further.
bool FunctionCleaner::use_ranges() {
  SimplifyResult result;
  step("ranges", [&](ir::Function f) { return (result = fold_by_ranges(f, built_ins_)).changed; });
  return step("single trips", [&](ir::Function f) { return unroll_single_trips(f, built_ins_); }) ||
         result.unsettled;
}

void FunctionCleaner::remove_dead_code() {
  step("dead code", [](ir::Function f) { return passes::remove_dead_code(f); });
}

void FunctionCleaner::merge_blocks() {
  step("merge blocks", policy_.saves_size ? passes::merge_blocks : merge_blocks_for_speed);
}

void FunctionCleaner::settle_values() {
  uint32_t range_rounds = 0;
  for (uint32_t round = 0; round < kMaxValueRounds; ++round) {
    bool again = simplify();
    if (round == 0 && may_have_loop_constant(function_))
      again |= step("constant propagation",
                    [&](ir::Function f) { return propagate_constants(f, folder_); });
    if (step("unroll", [&](ir::Function f) { return unroller_.run(f); })) continue;
    again |= lift_variables();
    if (policy_.legalizes) again |= step("resource phis", resolve_resource_phis);
    if (chooses_structs_) again |= step("struct choices", split_struct_choices);
    if (again) continue;
    again = remove_copies();
    if (policy_.finishes && range_rounds++ < kMaxRangeRounds) again |= use_ranges();
    if (!again) break;
  }
}

// rust-gpu's `for` tests its counter, switches on the outcome, and there sets a flag. As a plain
// loop it is shorter, but RADV then unrolls more and estimates more cycles.
void FunctionCleaner::expose_loop_tests() {
  if (!function_.entry().next()) return;
  const bool branched = step("two-way switches", branch_on_selected_cases);
  if (!policy_.saves_size) return;
  const bool breaks = step("exit flags", break_at_exit_flags);
  if (!branched && !breaks) return;
  settle_values();
  remove_dead_code();
}

// True if values may simplify further.
bool FunctionCleaner::tidy_control_flow() {
  if (!function_.entry().next()) return false;
  merge_blocks();
  const auto convert = [&](ir::Function f) {
    return convert_selections(f, policy_.saves_size ? Conversion::ForSize : Conversion::ForSpeed);
  };
  bool exposed = step("if-conversion", convert);
  step("empty blocks", bypass_empty_blocks);
  if (!policy_.saves_size) step("nested breaks", ir::route_breaks_out_of_switches);
  if (step("trivial constructs", ir::dissolve_trivial_constructs)) {
    step("if-conversion", convert);
    exposed = true;
  }
  // Some folds apply only within a block.
  if (exposed) merge_blocks();
  return exposed;
}

}  // namespace spur
