#include "analysis/register_pressure.hpp"

#include <algorithm>
#include <bitset>
#include <vector>

#include "analysis/dataflow.hpp"

namespace spur::ir {
namespace {

using Values = std::bitset<2048>;

class Liveness {
 public:
  explicit Liveness(const Loop& loop) : loop_(loop), numbers_(loop.header.module()) {}

  std::optional<RegisterPressure> measure() {
    if (!number_values()) return std::nullopt;
    live_in_.resize(loop_.blocks.size());
    Worklist<Block> pending(loop_.header.module());
    for (size_t i = loop_.blocks.size(); i-- > 0;) pending.push(loop_.blocks[i]);
    pending.solve([&](Block block) {
      const Values live = walk_back(block);
      if (live == std::exchange(live_in(block), live)) return;
      for (const Block predecessor : loop_.cfg.predecessors(block)) {
        if (loop_.contains(predecessor)) pending.push(predecessor);
      }
    });
    return RegisterPressure{peak_, carried_};
  }

 private:
  bool number_values() {
    uint32_t count = 0;
    const auto number = [&](Inst value) {
      if (!value.type() || value.is_global() || numbers_[value]) return;
      numbers_.set(value, ++count);
    };
    loop_.for_each_inst([&](Inst inst) {
      if (inst.has(Trait::DebugInfo)) return;
      inst.for_each_id(number);
      for (const Use use : inst.uses()) {
        if (loop_.holds(use)) continue;
        number(inst);
        if (count <= results_.size()) set(results_, inst, true);
      }
    });
    return count <= results_.size();
  }

  Values& live_in(Block block) { return live_in_[Cfg::index(block) - Cfg::index(loop_.header)]; }

  // Returns by how much the set grew.
  int set(Values& values, Inst value, bool is_live) const {
    const uint32_t number = numbers_[value];
    if (number == 0 || values[number - 1] == is_live) return 0;
    values[number - 1] = is_live;
    return is_live ? 1 : -1;
  }

  Values live_out(Block block) {
    Values live;
    block.terminator().for_each_successor([&](Block successor) {
      live |= loop_.contains(successor) ? live_in(successor) : results_;
    });
    for (const Use use : block.uses()) {
      if (const auto phi = use.user().as<Phi>()) set(live, phi.value(Phi::input_of(use)), true);
    }
    return live;
  }

  // The sets only grow from one walk to the next, so the largest count seen is the final one.
  Values walk_back(Block block) {
    Values live = live_out(block);
    auto count = static_cast<uint32_t>(live.count());
    for (Inst inst = block.last(); inst && !inst.is(Op::Phi); inst = inst.previous()) {
      if (inst.has(Trait::DebugInfo)) continue;
      peak_ = std::max(peak_, count);
      count += set(live, inst, false);
      inst.for_each_id([&](Inst operand) { count += set(live, operand, true); });
    }
    peak_ = std::max(peak_, count);
    if (block == loop_.header) carried_ = count;
    for (const Phi phi : block.phis()) set(live, phi, false);
    return live;
  }

  const Loop& loop_;
  SideTable<uint32_t> numbers_;  // From 1.
  Values results_;
  std::vector<Values> live_in_;
  uint32_t peak_ = 0;
  uint32_t carried_ = 0;
};

}  // namespace

std::optional<RegisterPressure> register_pressure(const Loop& loop) {
  return Liveness(loop).measure();
}

}  // namespace spur::ir
