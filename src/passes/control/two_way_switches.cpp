#include "passes/control/two_way_switches.hpp"

#include <algorithm>

#include "edit/cfg_editor.hpp"
#include "edit/values.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// A selection, unlike a switch, can be left only from the end of an arm.
bool ends_only_with_its_cases(Block header, const Cfg& cfg) {
  return std::ranges::all_of(cfg.predecessors(header.merge_block()), [&](Block source) {
    return source == header || (cfg.construct(source) == header && source.terminator().is_jump());
  });
}

bool branch_on_condition(Terminator branch, const Cfg& cfg) {
  const auto select = branch.selector().as<Select>();
  if (!select || !select.if_true().as<Constant>() || !select.if_false().as<Constant>() ||
      !select.condition().type().is_bool())
    return false;
  const Block if_true = branch.successor_for(Constant(select.if_true()).bits());
  const Block if_false = branch.successor_for(Constant(select.if_false()).bits());
  bool has_two_ways = if_true != if_false;
  branch.for_each_successor([&](Block next) { has_two_ways &= one_of(next, if_true, if_false); });
  const Block header = branch.block();
  if (!has_two_ways || !has_no_fall_through(header, cfg) || !ends_only_with_its_cases(header, cfg))
    return false;
  branch.rewrite(Op::BranchConditional, {select.condition(), if_true, if_false});
  erase_if_unused(select);
  return true;
}

}  // namespace

bool branch_on_selected_cases(Function function) {
  const Module& module = function.module();
  if (!module.may_contain(Op::Switch) || !module.features.is_structured()) return false;
  const Cfg& cfg = Cfg::of(function);
  bool changed = false;
  for (const Block block : cfg.dominator_order()) {
    if (block.terminator().is_switch() && block.merge())
      changed |= branch_on_condition(block.terminator(), cfg);
  }
  return changed;
}

}  // namespace spur::passes
