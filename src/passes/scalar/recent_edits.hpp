// Tells a later walk of a function which instructions might now fold, although an earlier walk
// found that they did not. A rule looks two operands deep, or along instructions that move lanes.
// Each walk goes in dominator order, and passes the marks on from operands to their users.
#pragma once

#include "fold/lane_origins.hpp"

namespace spur::passes {

class RecentEdits {
 public:
  // Whether `inst` is within a rule's reach of something that was edited since the last walk.
  static bool reach(ir::Inst inst) {
    uint32_t of_operands = 0;
    // The rules for these also ask what shares a block, which changes with no edit.
    bool takes_scaled_vector = false;
    for (const ir::Slot& slot : inst.slots()) {
      const ir::Record& operand = inst.at(slot.user != 0 ? slot.value : 0).record();
      of_operands |= has_any(operand.traits, ir::Trait::Untracked) ? 0 : operand.traits;
      takes_scaled_vector |= operand.op == Op::VectorTimesScalar;
    }
    const bool is_reached = (of_operands & kMarks) != 0;
    if (inst.has(kEdited) || (is_reached && fold::only_moves_lanes(inst))) {
      pass_on(inst);
      return true;
    }
    mark(inst, has_any(of_operands, kEdited, kJustEdited) ? raw(kUsesEdit) : 0);
    return is_reached || takes_scaled_vector;
  }

  // The walk is done with `inst`, which has changed, but not with its users.
  static void pass_on(ir::Inst inst) { mark(inst, raw(kJustEdited)); }
  // No rule looks into `inst`, or this walk folds everything.
  static void forget(ir::Inst inst) { mark(inst, 0); }

 private:
  static constexpr ir::Trait kEdited = ir::Trait::Edited;
  static constexpr ir::Trait kJustEdited = ir::Trait::JustEdited;
  static constexpr ir::Trait kUsesEdit = ir::Trait::UsesEdit;
  static constexpr uint32_t kMarks = raw(kEdited) | raw(kJustEdited) | raw(kUsesEdit);

  static void mark(ir::Inst inst, uint32_t marks) {
    inst.edit().traits = (inst.record().traits & ~kMarks) | marks;
  }
};

}  // namespace spur::passes
