// Works out how like operations on scalars are best done on vectors, and what that saves.
#pragma once

#include "ir/module.hpp"
#include "support/short_list.hpp"

namespace spur::passes {

inline constexpr uint32_t kMaxBundleSize = 4;
// Costs are in parts of an instruction, since the users of a value each pay a share of it.
inline constexpr int kInstruction = 144;

// One scalar for each lane.
using Bundle = ShortList<ir::Inst, kMaxBundleSize>;

bool are_alike(ir::Inst first, ir::Inst other);
// Whether one instruction on vectors can do the work of all.
bool is_one_operation(const Bundle& bundle);
// Those of a commutative operation are swapped where they then go better together.
Bundle operands_at(const Bundle& bundle, uint32_t index);
// Folding makes a constant or a shuffle of it later.
ir::Inst gather_lanes(const Bundle& bundle, ir::Inst before);

// The cheapest way to have some bundles as vectors before `place`.
class VectorPlan {
 public:
  explicit VectorPlan(ir::Inst place) : place_(place), module_(place.module()) {}

  // Returns a node. `share` is how much of the user of the bundle goes, in parts of an instruction.
  uint32_t add(const Bundle& bundle, int share);

  // The instructions that it adds, less those that it frees.
  int cost(uint32_t node) const { return nodes_[node].cost; }
  bool is_operation(uint32_t node) const { return !nodes_[node].operands.empty(); }

  ir::Inst build(uint32_t index);

  static constexpr uint32_t kMaxOperands = 3;

 private:
  struct Node {
    Bundle bundle;
    int cost;
    ShortList<uint32_t, kMaxOperands> operands;  // None if the scalars stay, and are gathered.
    ir::Inst built;
  };

  Node plan_operation(const Bundle& bundle, int share);
  std::optional<uint32_t> scalar_operand(const Node& node) const;
  ir::Inst build_operation(const Node& node);

  ir::Inst place_;
  ir::Module& module_;
  Vec<Node> nodes_;
};

}  // namespace spur::passes
