#include "edit/cloner.hpp"

#include "edit/declarations.hpp"
#include "ir/debug_info.hpp"

namespace spur::ir {
namespace {

// A copy whose operand slots are reserved but not filled.
Inst clone_shell(Inst original) {
  Module& module = original.module();
  const Inst copy = module.at(module.create(original.op(), original.type().handle(), {}));
  const Record& from = original.record();
  Record& to = copy.edit();
  to.traits = (from.traits & ~kDecorationTraits) | raw(Trait::Edited);
  to.extra = from.extra;
  to.location = from.location;
  to.operand_count = from.operand_count;
  module.slots.extend(from.operand_count);
  module.debug_copies += original.has(Trait::DebugInfo) ? 1 : 0;
  if (from.annotation != 0) {
    module.copy_decorations(original, copy);
    if (original.is(Op::Variable)) module.copy_name(original, copy);
  }
  return copy;
}

template <typename Translate>
void fill_operands(Inst copy, Inst original, Translate&& translate) {
  uint32_t next = copy.record().first_slot;
  for (const Slot& slot : original.slots()) {
    copy.graph().fill(next++, copy.handle(),
                      slot.user != 0 ? translate(original.at(slot.value)) : literal(slot.value));
  }
}

}  // namespace

Inst clone_before(Inst original, Inst place) {
  const Inst copy = clone_shell(original);
  fill_operands(copy, original, [](Inst operand) { return operand; });
  copy.move_before(place);
  return copy;
}

uint64_t copy_cost(Block block) {
  constexpr uint32_t kOrdinaryOperands = 4;
  uint64_t cost = block.merge() ? 2 : 1;
  for (const Inst inst : block.insts()) {
    if (!inst.has(Trait::DebugInfo))
      cost += (inst.is_decorated() ? 2 : 1) + inst.operand_count() / kOrdinaryOperands;
  }
  return cost;
}

void limit_debug_copies(Module& module) {
  constexpr uint64_t kMaxCopies = 1 << 18;
  constexpr uint64_t kCopiesPerInstruction = 4;
  if (module.debug_copies <= kMaxCopies + kCopiesPerInstruction * number_of(module.loaded_end))
    return;
  module.debug_copies = 0;
  module.has_too_many_debug_copies = true;
  for_each_record(module, [](Inst inst) {
    if (inst.as<DebugBinding>()) inst.erase();
  });
}

Block Cloner::clone_blocks(std::span<const Block> blocks, Block previous) {
  const Function function = previous.function();
  limit_debug_copies(function.module());
  for (const Block block : blocks) {
    previous = function.add_block_after(previous);
    copies_.set(block, previous);
    for (const Inst inst : block.insts()) {
      const Inst copy = clone_shell(inst);
      previous.append(copy);
      copies_.set(inst, copy);
    }
  }
  // Only now does every operand have its copy.
  const auto translate = [this](Inst operand) { return (*this)[operand]; };
  for (const Block block : blocks) {
    for (const Inst inst : block.insts()) fill_operands(copies_[inst], inst, translate);
    if (const Inst merge = block.merge()) {
      OperandList operands = merge.raw_operands();
      for (Operand& operand : operands) {
        if (operand.is_id) operand = translate(block.at(operand.value));
      }
      (*this)[block].set_merge(merge.op(), operands);
    }
  }
  return previous;
}

}  // namespace spur::ir
