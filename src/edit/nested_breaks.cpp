// A loop that cannot repeat may be there only so that a branch can leave it from inside a switch.
// Such a branch can leave the switch instead, with a flag that tells the merge block to go on.
#include <algorithm>

#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/ssa_repair.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "ir/side_table.hpp"

namespace spur::ir {
namespace {

constexpr uint32_t kMaxNestedSwitches = 4;
// Each switch gets a phi for each of the loop's results, with an input for each of its exits.
constexpr uint32_t kMaxResults = 32;
constexpr uint32_t kMaxBreaks = 32;

bool branches_to(Block source, Block target) {
  bool found = false;
  source.terminator().for_each_successor([&](Block next) { found |= next == target; });
  return found;
}

// The blocks that leave the loop from inside a switch. Empty unless all of them can be routed.
Vec<Block> nested_breaks(Block header, const Cfg& cfg) {
  const Block merge = header.merge_block();
  if (merge.is_loop_header() || cfg.is_in_continue_construct(header) ||
      cfg.predecessors(merge).size() > kMaxBreaks)
    return {};
  uint32_t results = 0;
  for (const Phi phi : merge.phis()) {
    if (++results > kMaxResults || phi.type().has(Trait::Opaque, Trait::LogicalPointer)) return {};
  }
  Vec<Block> breaks;
  for (const Block source : cfg.predecessors(merge)) {
    if (source.terminator().is_switch()) return {};
    if (source == header || cfg.breakable(source) == header) continue;
    const Block resume = cfg.breakable(source).merge_block();
    if (resume.is_loop_header() || cfg.header_continuing_at(resume) || branches_to(source, resume))
      return {};
    breaks.push_back(source);
  }
  return breaks;
}

void route_through_merge(Block switch_header, std::span<const Block> breaks, Block loop_merge,
                         const Cfg& cfg) {
  Module& module = loop_merge.module();
  const Block resume = switch_header.merge_block();
  Vec<Block> others;
  InstSet seen(module);
  for (const Use use : resume.uses()) {
    if (use.user().as<Terminator>() && seen.insert(use.user()))
      others.push_back(use.user().block());
  }
  const Block guard = insert_block_before(resume, cfg);
  for (const Block source : breaks) {
    add_undefined_inputs(guard, source);
    const Terminator branch = source.terminator();
    for (uint32_t i = 0; i < branch.operand_count(); ++i) {
      if (branch.is_id(i) && branch.operand(i) == loop_merge) branch.set_operand(i, guard);
    }
  }
  for (const Phi phi : loop_merge.phis()) {
    const Phi result = add_phi(guard, phi.type());
    copy_value_decorations(phi, result);
    for (const Block source : others) result.add_input(module.undef(phi.type()), source);
    for (uint32_t input = phi.input_count(); input-- > 0;) {
      if (std::ranges::find(breaks, phi.predecessor(input)) == breaks.end()) continue;
      result.add_input(phi.value(input), phi.predecessor(input));
      phi.remove_input(input);
    }
    phi.add_input(result, guard);
  }
  const Phi leaves = add_phi(guard, module.bool_type());
  for (const Block source : others) leaves.add_input(module.bool_constant(false), source);
  for (const Block source : breaks) leaves.add_input(module.bool_constant(true), source);
  guard.terminator().rewrite(Op::BranchConditional, {leaves, loop_merge, resume});
}

bool route_out_of_one_level(Function function) {
  const Cfg& cfg = Cfg::of(function);
  bool changed = false;
  for (const Block header : cfg.dominator_order()) {
    if (!header.is_loop_header() || cfg.is_reachable(header.continue_target())) continue;
    Vec<Block> breaks = nested_breaks(header, cfg);
    const auto switch_of = [&](Block source) { return Cfg::index(cfg.breakable(source)); };
    std::ranges::stable_sort(breaks, {}, switch_of);
    for (std::span<const Block> rest = breaks; !rest.empty();) {
      const size_t count = std::ranges::count(rest, switch_of(rest[0]), switch_of);
      route_through_merge(cfg.breakable(rest[0]), rest.first(count), header.merge_block(), cfg);
      rest = rest.subspan(count);
      changed = true;
    }
  }
  return changed;
}

}  // namespace

bool route_breaks_out_of_switches(Function function) {
  const Module& module = function.module();
  if (!module.features.is_structured() || module.features.reconverges_maximally ||
      !module.may_contain(Op::Switch) || !module.may_contain(Op::LoopMerge))
    return false;
  uint32_t levels = 0;
  while (levels < kMaxNestedSwitches && route_out_of_one_level(function)) ++levels;
  if (levels == 0) return false;
  repair_dominance(function);
  sort_blocks(function);
  return true;
}

}  // namespace spur::ir
