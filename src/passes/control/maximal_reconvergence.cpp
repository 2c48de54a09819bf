#include "passes/control/maximal_reconvergence.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/declarations.hpp"
#include "edit/features.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool is_declared_join(Block block, const Cfg& cfg) {
  return block.is_loop_header() || cfg.header_merging_at(block) ||
         cfg.header_continuing_at(block) ||
         std::ranges::any_of(cfg.predecessors(block),
                             [](Block source) { return source.terminator().is_switch(); });
}

// Under maximal reconvergence, paths may only meet where a declaration says so.
void prepare_for_reconvergence(Module& module) {
  for_each_live_function(module, [&](Function function) {
    CfgEditor editor(function);
    for (const Block block : editor.cfg().dominator_order()) {
      if (editor.cfg().predecessors(block).size() > 1 && !is_declared_join(block, editor.cfg())) {
        fail(ErrorKind::InvalidModule,
             "cannot add maximal reconvergence: paths meet at {}, which is no merge block",
             describe(block));
      }
      const Terminator branch = block.terminator();
      if (branch.is_conditional() && branch.if_true() == branch.if_false())
        editor.keep_only_edge(block, branch.if_true());
    }
    return editor.commit();
  });
}

}  // namespace

bool set_maximal_reconvergence(Module& module, bool is_wanted) {
  constexpr ExecutionMode kMode = ExecutionMode::MaximallyReconvergesKHR;
  InstSet has_mode(module);
  bool changed = false;
  for (const auto declaration : module.section<ModeDeclaration>(Section::ExecutionModes)) {
    if (declaration.mode() != kMode) continue;
    has_mode.insert(declaration.function());
    if (is_wanted) continue;
    declaration.erase();
    changed = true;
  }
  module.features.reconverges_maximally = is_wanted;
  if (!is_wanted)
    return remove_extension(module, Extension::SPV_KHR_maximal_reconvergence) || changed;
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints)) {
    if (!has_mode.insert(entry_point.function())) continue;
    if (!changed && module.features.is_structured()) prepare_for_reconvergence(module);
    require(module, Capability::Shader);
    require(module, Extension::SPV_KHR_maximal_reconvergence);
    module.add(Section::ExecutionModes, Op::ExecutionMode, {},
               {entry_point.function(), literal(kMode)});
    changed = true;
  }
  return changed;
}

}  // namespace spur::passes
