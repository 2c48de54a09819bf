#include "edit/index_switch.hpp"

#include "edit/blocks.hpp"
#include "edit/values.hpp"

namespace spur::ir {
namespace {

// Makes `inst` the first of its block, and gives the block before, which can head a selection.
Block split_before(Inst inst) {
  if (inst.block().is_loop_header()) split_block_before(inst.block().first_ordinary());
  // It must stay in the first block.
  for (const Inst later : Children<Inst>(&inst.graph(), inst.handle())) {
    if (later.is(Op::DebugFunctionDefinition)) later.move_before(inst);
  }
  const Block header = inst.block();
  split_block_before(inst);
  return header;
}

}  // namespace

void switch_on_index(Inst inst, Inst index, uint32_t length, const MakeCase& make_case) {
  const Block header = split_before(inst);
  const Block merge = inst.block();
  const Phi result = inst.type() && !inst.type().is_void() ? add_phi(merge, inst.type()) : Phi();
  OperandList targets = {index, merge};
  Block arm = header;
  for (uint32_t element = 0; element < length; ++element) {
    arm = header.function().add_block_after(arm);
    const Inst copy = make_case(element, Builder::at_end(arm, inst.location()).jump(merge));
    if (result) result.add_input(copy, arm);
    if (element + 1 == length) break;
    targets.push_back(literal(element));
    if (index.type().width() > 32) targets.push_back(literal(0));
    targets.push_back(arm);
  }
  targets[1] = arm;
  header.terminator().rewrite(Op::Switch, targets);
  header.set_merge(Op::SelectionMerge, {merge, literal(SelectionControlMask::None)});
  if (result) {
    copy_value_decorations(inst, result);
    inst.replace_uses_with(result);
  }
  inst.erase();
}

}  // namespace spur::ir
