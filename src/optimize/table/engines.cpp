// The flags that are one of the optimizer's engines with a policy.
#include "analysis/call_graph.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/returns.hpp"
#include "optimize/pass_table.hpp"
#include "optimize/policies.hpp"
#include "optimize/table/adapters.hpp"
#include "passes/control/merge_blocks.hpp"
#include "passes/loops/unroll.hpp"
#include "passes/memory/copy_propagation.hpp"
#include "passes/memory/private_to_local.hpp"
#include "passes/module/dead_globals.hpp"

namespace spur {
namespace {

using namespace passes;

template <DeadGlobalsPolicy kPolicy>
bool dead_globals(PassContext& context) {
  return remove_dead_globals(context.module, context.settings, kPolicy);
}

constexpr PassInfo kEngineRows[] = {
    {"--ccp", "Propagate constants along the branches that can be taken.", policies::ccp},
    {"--cfg-cleanup", "Remove unreachable blocks.", on_functions<ir::remove_unreachable_blocks>},
    {"--copy-propagate-arrays", "Read unchanging memory directly instead of through a local copy.",
     on_functions<propagate_array_copies>},
    {"--eliminate-dead-branches",
     "Turn branches on constants into jumps, and remove what they skip.", policies::dead_branches},
    {"--eliminate-dead-code-aggressive",
     "Remove the instructions, constructs, functions and globals that no output depends on.",
     policies::aggressive_dead_code},
    {"--eliminate-dead-code-and-outputs",
     "Like --eliminate-dead-code-aggressive, and also remove unused outputs. The next stage may "
     "then no longer match.",
     [](PassContext& context) {
       const bool changed = policies::aggressive_dead_code(context);
       return dead_globals<DeadGlobalsPolicy{.outputs = true}>(context) || changed;
     }},
    {"--eliminate-dead-const", "Remove unused constants.",
     dead_globals<DeadGlobalsPolicy{.types = false, .variables = false}>},
    {"--eliminate-dead-functions", "Remove functions that no entry point or export reaches.",
     on_module<remove_dead_functions>},
    {"--eliminate-dead-inserts", "Remove insertions of elements that are never read.",
     policies::dead_parts},
    {"--eliminate-dead-variables", "Remove global variables that nothing names.",
     dead_globals<DeadGlobalsPolicy{
         .types = false, .constants = false, .trims_interfaces = false}>},
    {"--eliminate-insert-extract", "The same as --simplify-instructions.", policies::fold_only},
    {"--eliminate-local-multi-store", "The same as --ssa-rewrite.", policies::ssa_rewrite},
    {"--eliminate-local-single-block",
     "Forward stores and loads of local variables inside each block.", policies::forward_in_blocks},
    {"--eliminate-local-single-store",
     "Promote the local variables that need no phi, such as those stored once.",
     policies::promote_without_phis},
    {"--if-conversion", "Replace phis, and short harmless selections, by OpSelect.",
     policies::if_conversion},
    {"--inline-entry-points-exhaustive", "Inline every call that can legally be inlined.",
     policies::inline_everything},
    {"--inline-entry-points-opaque",
     "Inline the calls that pass or return images, samplers and the like.",
     policies::inline_opaque},
    {"--local-redundancy-elimination", "Reuse values that were already computed in the same block.",
     policies::number_in_blocks},
    {"--loop-unroll", "Fully unroll loops marked Unroll whose trip count is constant.",
     policies::unroll},
    {"--merge-blocks", "Join each block with a successor that nothing else leads to.",
     on_functions<merge_blocks>},
    {"--merge-return", "Give each function a single return.", policies::single_return},
    {"--private-to-local",
     "Move Private variables into the one function that uses them, if it runs once.",
     [](PassContext& context) {
       return localize_private_variables(context.module, context.settings);
     }},
    {"--redundancy-elimination", "Reuse values that were already computed in a dominating block.",
     policies::number_in_functions},
    {"--scalar-replacement",
     "Split local structs and arrays of up to n elements into a variable each. The default is 100; "
     "0 means no limit.",
     policies::scalar_replacement, "[<n>]", check_count},
    {"--simplify-instructions", "Fold constants and apply the peephole rules.",
     policies::fold_only},
    {"--ssa-rewrite", "Replace local variables that are only loaded and stored by SSA values.",
     policies::ssa_rewrite},
    {"--vector-dce", "Remove the work on vector lanes that are never read.", policies::dead_parts},
};

}  // namespace

std::span<const PassInfo> engine_rows() { return kEngineRows; }

}  // namespace spur
