// Which instructions of a function run before which.
#pragma once

#include "analysis/cfg.hpp"

namespace spur::ir {

// A snapshot. Where it takes an instruction, a block stands for its start.
class InstOrder {
 public:
  explicit InstOrder(const Cfg& cfg);

  const Cfg& cfg() const { return cfg_; }
  // Ascends along every chain of dominators. It is 0 in unreachable code.
  uint32_t position(Inst inst) const { return position_[inst]; }
  uint32_t size() const { return size_; }
  void add_beside(Inst added, Inst known) { position_.set(added, position_[known]); }

  // Whether `first` strictly dominates `second`.
  bool precedes(Inst first, Inst second) const;

  // Whether an instruction that `matches` may run after `begin` and up to one of `ends`, which it
  // dominates. Each step takes one from `budget`, and without any the answer is yes.
  template <typename Matches>
  bool any_between(Inst begin, Vec<Inst> ends, uint32_t& budget, Matches&& matches) const {
    InstSet passed(begin.module());
    while (!ends.empty()) {
      for (Inst inst = ends.pop(); inst != begin && passed.insert(inst); inst = inst.previous()) {
        if (!inst.has(Trait::DebugInfo)) {
          if (budget == 0 || matches(inst)) return true;
          --budget;
        }
        if (inst.previous()) continue;
        for (const Block block : cfg_.predecessors(inst.block())) ends.push_back(block.last());
        break;
      }
    }
    return false;
  }

 private:
  const Cfg& cfg_;
  SideTable<uint32_t> position_;
  uint32_t size_ = 0;
};

}  // namespace spur::ir
