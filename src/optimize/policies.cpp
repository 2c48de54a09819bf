#include "optimize/policies.hpp"

#include <fmt/core.h>

#include "analysis/call_graph.hpp"
#include "analysis/inst_effects.hpp"
#include "analysis/nesting.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/returns.hpp"
#include "edit/ssa_repair.hpp"
#include "optimize/pass_table.hpp"
#include "passes/control/if_conversion.hpp"
#include "passes/control/inline.hpp"
#include "passes/loops/kernel_loops.hpp"
#include "passes/loops/unroll.hpp"
#include "passes/memory/private_to_local.hpp"
#include "passes/memory/promote.hpp"
#include "passes/memory/scalar_replacement.hpp"
#include "passes/memory/unread_globals.hpp"
#include "passes/module/dead_globals.hpp"
#include "passes/scalar/constant_propagation.hpp"
#include "passes/scalar/dead_code.hpp"
#include "passes/scalar/simplify.hpp"

namespace spur::policies {
namespace {

using namespace ir;
using namespace passes;

// For a step that may carry an image into another block.
template <typename Step>
bool rewrite_functions(PassContext& context, Step&& step) {
  return for_each_live_function(context.module, [&](Function function) {
    const bool changed = step(function);
    if (changed) localize_image_handles(function);
    return changed;
  });
}

bool simplify_functions(PassContext& context, SimplifyPolicy policy) {
  const fold::Folder folder(context.module, context.settings.strict_float);
  return rewrite_functions(context,
                           [&](Function f) { return simplify(f, folder, policy).changed; });
}

bool inline_with(PassContext& context, InlinePolicy& policy) {
  if (!inline_calls(context.module, policy)) return false;
  for_each_live_function(context.module, localize_image_handles);
  return true;
}

bool is_opaque(Type type) { return (type.pointee() ? type.pointee() : type).has(Trait::Opaque); }

struct OpaqueCalls final : InlinePolicy {
  bool wants(Call call) override {
    bool found = is_opaque(call.type());
    for (uint32_t i = 0; i < call.argument_count(); ++i)
      found |= is_opaque(call.argument(i).type());
    return found;
  }
};

}  // namespace

bool aggressive_dead_code(PassContext& context) {
  Module& module = context.module;
  bool changed = remove_dead_functions(module);
  changed |= remove_stores_to_unread_globals(module);
  changed |= for_each_live_function(module, [](Function f) { return remove_dead_code(f); });
  changed |= remove_dead_functions(module);
  return remove_dead_globals(module, context.settings) || changed;
}

bool ccp(PassContext& context) {
  const fold::Folder folder(context.module, context.settings.strict_float);
  return for_each_live_function(context.module,
                                [&](Function f) { return propagate_constants(f, folder); });
}

bool dead_branches(PassContext& context) {
  const fold::Folder folder(context.module, context.settings.strict_float);
  return for_each_live_function(context.module, [&](Function function) {
    const bool changed = simplify(function, folder, {.folds_branches = true}).changed;
    return dissolve_trivial_constructs(function) || changed;
  });
}

bool dead_parts(PassContext& context) {
  return for_each_live_function(
      context.module, [](Function f) { return remove_dead_code(f, DeadCodeScope::Values); });
}

bool fold_only(PassContext& context) { return simplify_functions(context, {.folds = true}); }

bool forward_in_blocks(PassContext& context) {
  return simplify_functions(context, {.memory = TrackedMemory::Local});
}

bool if_conversion(PassContext& context) {
  return for_each_live_function(context.module, [](Function function) {
    const bool changed = convert_selections(function, Conversion::ForSize);
    return convert_phis(function) || changed;
  });
}

bool inline_everything(PassContext& context) {
  InlinePolicy everything;
  return inline_with(context, everything);
}

bool inline_opaque(PassContext& context) {
  OpaqueCalls policy;
  return inline_with(context, policy);
}

bool number_in_blocks(PassContext& context) {
  return simplify_functions(context, {.numbers_values = true, .memory = TrackedMemory::ReadOnly});
}

bool number_in_functions(PassContext& context) {
  return simplify_functions(
      context, {.numbers_values = true, .spans_blocks = true, .memory = TrackedMemory::ReadOnly});
}

bool promote_without_phis(PassContext& context) {
  return rewrite_functions(context, [](Function f) {
    return promote_variables(f, {.through_chains = false, .without_phis = true});
  });
}

bool scalar_replacement(PassContext& context) {
  const uint32_t limit = context.argument.empty() ? 100 : parse_count(context.argument);
  const SplitPolicy policy{.max_elements = limit == 0 ? UINT32_MAX : limit,
                           .splits_without_chains = true,
                           .warns_at_limits = true};
  return for_each_live_function(context.module,
                                [&](Function f) { return split_aggregates(f, policy); });
}

bool single_return(PassContext& context) {
  return rewrite_functions(context, [](Function function) {
    if (!can_join_in_phi(function.return_type()) || !has_early_return(function)) return false;
    if (deepest_nesting(function) < kMaxNesting) return merge_returns(function);
    function.module().refusals.push_back(
        {function.entry().last(),
         fmt::format("returns are not merged, since that would pass the limit of {} nested "
                     "constructs",
                     kMaxNesting)});
    return false;
  });
}

bool ssa_rewrite(PassContext& context) {
  return rewrite_functions(
      context, [](Function f) { return promote_variables(f, {.through_chains = false}); });
}

bool unroll(PassContext& context) {
  constexpr uint32_t kMaxLevels = 8;
  LoopUnroller unroller(Unrolling::Marked);
  const auto unroll_level = [&](Function function) { return unroller.run(function); };
  return rewrite_functions(context, [&](Function function) {
    uint32_t levels = 0;
    while (levels < kMaxLevels && with_declared_loops(function, unroll_level)) ++levels;
    return levels > 0;
  });
}

}  // namespace spur::policies
