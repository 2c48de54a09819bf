// Which instructions of a function run before which.
#pragma once

#include <optional>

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

  // The instructions and blocks that `match` and may be the last such to run up to one of `ends`.
  // A null stands for none. There is no answer if `budget` runs out.
  template <typename Matches>
  std::optional<Vec<Inst>> latest_before(Vec<Inst> ends, uint32_t& budget,
                                         Matches&& matches) const {
    InstSet passed(cfg_.function().module());
    Vec<Inst> latest;
    while (!ends.empty()) {
      const Inst inst = ends.pop();
      if (!passed.insert(inst)) continue;
      if (!inst.has(Trait::DebugInfo)) {
        if (budget == 0) return std::nullopt;
        --budget;
      }
      if (matches(inst)) {
        latest.push_back(inst);
      } else if (!inst.is(Op::Label)) {
        ends.push_back(inst.previous() ? inst.previous() : inst.block());
      } else if (inst == cfg_.function().entry()) {
        latest.push_back({});
      } else {
        for (const Block block : cfg_.predecessors(Block(inst))) ends.push_back(block.last());
      }
    }
    return latest;
  }

 private:
  const Cfg& cfg_;
  SideTable<uint32_t> position_;
  uint32_t size_ = 0;
};

}  // namespace spur::ir
