// Which values are certainly the same in all the invocations that run a function together.
#pragma once

#include "analysis/control_dependence.hpp"
#include "ir/side_table.hpp"

namespace spur::ir {

// How divergence spreads inside a function: the values and blocks that may differ between
// invocations if `inst` does. A block is divergent if only some invocations run it. Runs of blocks
// are those of ControlDependence.
template <typename Visit, typename VisitRun>
void for_each_influenced(Inst inst, const Cfg& cfg, const ControlDependence& control, Visit&& visit,
                         VisitRun&& visit_run) {
  if (inst.is(Op::Label)) {
    visit(Block(inst).terminator());
  } else if (!inst.as<Terminator>()) {
    for (const Use use : inst.uses()) visit(use.user());
  } else if (cfg.is_reachable(inst.block())) {
    // Only some invocations take each of its edges.
    control.for_each_dependent(inst.block(), visit, visit_run);
    for (const Use use : inst.block().uses()) {
      if (use.user().is(Op::Phi)) visit(use.user());
    }
  }
}

// A quick guess that suits costs, not correctness: whether an input variable is a few steps away.
bool seems_divergent(Inst value);

// A snapshot. Uniformity starts at constants, uniform blocks and push constants.
class Uniformity {
 public:
  explicit Uniformity(const Cfg& cfg);

  bool is_uniform(Inst value) const { return !value.is_undef() && !divergent_.contains(value); }

 private:
  // Values that may differ, and blocks that only some invocations may run.
  InstSet divergent_;
};

}  // namespace spur::ir
