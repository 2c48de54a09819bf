// Tells a later walk of a function which instructions might now fold, although an earlier walk
// found that they did not. A rule looks two operands deep, or along instructions that move lanes.
#pragma once

#include "fold/lane_origins.hpp"

namespace spur::passes {

// A walk in dominator order shows it every instruction.
class RecentEdits {
 public:
  // Whether `inst` is within a rule's reach of something that was edited since the last walk.
  static bool reach(ir::Inst inst) {
    ir::Graph& graph = inst.graph();
    uint32_t of_operands = 0;
    for (const ir::Slot& slot : inst.slots()) {
      const uint32_t traits = graph.record(slot.user != 0 ? slot.value : 0).traits;
      of_operands |= has_any(traits, ir::Trait::Untracked) ? 0 : traits;
    }
    if (inst.has(kEdited) || ((of_operands & kAll) != 0 && fold::only_moves_lanes(inst))) {
      mark(inst, raw(kNext));
    } else {
      mark(inst, has_any(of_operands, kEdited, kNext) ? raw(kNear) : 0);
      return (of_operands & kAll) != 0;
    }
    return true;
  }

  // The walk has changed `inst`, and is done with it.
  static void pass_on(ir::Inst inst) { mark(inst, raw(kNext)); }
  // No rule looks into `inst`, or this is the first walk.
  static void forget(ir::Inst inst) { mark(inst, 0); }

 private:
  static constexpr ir::Trait kEdited = ir::Trait::Edited;
  static constexpr ir::Trait kNext = ir::Trait::NextToEdit;
  static constexpr ir::Trait kNear = ir::Trait::NearEdit;
  static constexpr uint32_t kAll = raw(kEdited) | raw(kNext) | raw(kNear);

  static void mark(ir::Inst inst, uint32_t traits) {
    inst.record().traits = (inst.record().traits & ~kAll) | traits;
  }
};

}  // namespace spur::passes
