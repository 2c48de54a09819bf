#include "analysis/inst_order.hpp"

namespace spur::ir {

InstOrder::InstOrder(const Cfg& cfg) : cfg_(cfg), position_(cfg.function().module()) {
  for (const Block block : cfg.dominator_order()) {
    position_.set(block, ++size_);
    for (const Inst inst : block.insts()) {
      if (!inst.has(Trait::DebugInfo)) position_.set(inst, ++size_);
    }
  }
}

bool InstOrder::precedes(Inst first, Inst second) const {
  const auto block_of = [](Inst inst) { return inst.is(Op::Label) ? Block(inst) : inst.block(); };
  if (block_of(first) == block_of(second)) return position_[first] < position_[second];
  return cfg_.dominates(block_of(first), block_of(second));
}

}  // namespace spur::ir
