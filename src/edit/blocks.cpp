#include "edit/blocks.hpp"

#include <algorithm>

#include "ir/builder.hpp"
#include "ir/side_table.hpp"

namespace spur::ir {
namespace {

// A loop header may branch two ways into its body with no selection, but no other block may.
void declare_selection_if_needed(Block tail, Block header) {
  const Terminator branch = tail.terminator();
  const auto is_exit = [&](Block target) {
    return one_of(target, header, header.merge_block(), header.continue_target());
  };
  if (!branch.is_conditional() || is_exit(branch.if_true()) || is_exit(branch.if_false()) ||
      !tail.module().features.is_structured())
    return;
  const Block never = tail.function().add_block_after(tail);
  Builder::at_end(never).make(Op::Unreachable, {}, {});
  tail.set_merge(Op::SelectionMerge, {never, literal(SelectionControlMask::None)});
}

// Gives `landing` the inputs of `phi` that come from before the loop.
void split_header_phi(Phi phi, Block landing) {
  const Phi outer = add_phi(landing, phi.type());
  phi.module().copy_decorations(phi, outer);
  for (uint32_t input = phi.input_count(); input-- > 0;) {
    const Block from = phi.predecessor(input);
    if (Cfg::index(from) != Cfg::kNone && Cfg::is_back_edge(from, phi.block())) continue;
    outer.add_input(phi.value(input), from);
    phi.remove_input(input);
  }
  phi.add_input(outer, landing);
}

}  // namespace

void rename_predecessor(Block from, Block to) {
  for (const Use use : from.uses()) {
    if (use.user().is(Op::Phi)) use.set(to);
  }
}

void remove_phi_inputs_from(Block block, Block kept) {
  for (const Use use : block.uses()) {
    const auto phi = use.user().as<Phi>();
    if (phi && phi.block() != kept) phi.remove_input(Phi::input_of(use));
  }
}

void remove_phi_inputs_along(Block source, Block target) {
  for (const Phi phi : target.phis()) {
    for (uint32_t input = phi.input_count(); input-- > 0;) {
      if (phi.predecessor(input) == source) phi.remove_input(input);
    }
  }
}

void remove_stale_phi_inputs(Block block) {
  InstSet targets(block.module());
  block.terminator().for_each_successor([&](Block target) { targets.insert(target); });
  struct Input {
    Phi phi;
    uint32_t index;
  };
  Vec<Input> stale;
  for (const Use use : block.uses()) {
    const auto phi = use.user().as<Phi>();
    if (phi && !targets.contains(phi.block())) stale.push_back({phi, Phi::input_of(use)});
  }
  // A removal moves only a later input.
  std::ranges::sort(stale, std::greater(), &Input::index);
  for (const Input& input : stale) input.phi.remove_input(input.index);
}

void add_undefined_inputs(Block target, Block source) {
  for (const Phi phi : target.phis()) phi.add_input(target.module().undef(phi.type()), source);
}

Block split_block_before(Inst inst) {
  const Block head = inst.block();
  const Block tail = head.function().add_block_after(head);
  const uint32_t location = inst.location();
  for (const Inst moved : Children<Inst>(&inst.graph(), inst.handle())) tail.append(moved);
  rename_predecessor(head, tail);
  Builder::at_end(head, location).jump(tail);

  if (head.is_loop_header()) {
    bool closes_loop = false;
    tail.terminator().for_each_successor([&](Block target) { closes_loop |= target == head; });
    if (closes_loop && head.continue_target() == head) head.set_continue_target(tail);
    declare_selection_if_needed(tail, head);
  } else if (head.merge()) {
    head.move_merge_to(tail);
  }
  return tail;
}

void absorb_successor(Block block, Block successor) {
  for (const Phi phi : successor.phis()) {
    const bool is_defined = phi.input_count() > 0 && phi.value(0) != phi;
    phi.replace_with(is_defined ? phi.value(0) : block.module().undef(phi.type()));
  }
  block.terminator().erase();
  for (const Inst inst : successor.insts()) block.append(inst);
  if (successor.merge()) successor.move_merge_to(block);
  successor.replace_with(block);
}

Block insert_block_before(Block block, const Cfg& cfg) {
  const Block landing = block.function().add_block_after(Block(block.previous()));
  const bool is_cyclic = block.is_loop_header() || cfg.has_back_edge(block);
  for (const Use use : block.uses()) {
    const Inst user = use.user();
    if (user.is(Op::Phi)) continue;
    const Block from = user.block();
    if (!is_cyclic || Cfg::index(from) == Cfg::kNone || !Cfg::is_back_edge(from, block))
      use.set(landing);
  }
  for (const Phi phi : block.phis()) {
    if (is_cyclic) {
      split_header_phi(phi, landing);
    } else {
      landing.append(phi);
    }
  }
  Builder::at_end(landing).jump(block);
  return landing;
}

void open_breakable_region(Block block, Block body, Block merge) {
  block.terminator().rewrite(Op::Switch, {block.module().uint_constant(0), body});
  block.set_merge(Op::SelectionMerge, {merge, literal(SelectionControlMask::None)});
}

void open_one_trip_loop(Block header, Block merge) {
  const Block stub = header.function().add_block_after(header);
  Builder::at_end(stub).jump(header);
  header.set_merge(Op::LoopMerge, {merge, stub, literal(LoopControlMask::None)});
}

Block way_to_back_edge(Block block, const Cfg& cfg) {
  const Block header = cfg.construct(block);
  return header && cfg.is_in_continue_construct(header) ? header.merge_block() : Block();
}

Block sole_predecessor(Block block) {
  Block found;
  for (const Use use : block.uses()) {
    if (!use.user().as<Terminator>()) continue;
    if (found && found != use.user().block()) return {};
    found = use.user().block();
  }
  return found;
}

void erase_all(std::span<const Inst> doomed) {
  for (const Inst inst : doomed) inst.graph().truncate_operands(inst.handle(), 0);
  for (const Inst inst : doomed) {
    if (inst.record().first_use != 0 && inst.type() && !inst.has(Trait::Untracked)) {
      for (const Use use : inst.uses()) use.set(inst.module().undef(inst.type()));
    }
    inst.erase();
  }
}

void sort_blocks(Function function) {
  Block previous;
  for (const Block block : Cfg::of(function).order()) {
    if (previous && previous.next() != block) block.move_after(previous);
    previous = block;
  }
}

}  // namespace spur::ir
