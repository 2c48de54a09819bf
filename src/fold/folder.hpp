// Constant folding and peephole rules, for one instruction at a time.
#pragma once

#include <span>

#include "fold/freedoms.hpp"
#include "semantics/operations/lanes.hpp"

namespace spur::fold {

class Folder {
 public:
  Folder(ir::Module& module, bool strict_float) : policy_(module, strict_float) {}

  // Returns null if nothing applies, `inst` itself if it was rewritten in place, or else a value
  // of the same type that the caller is to put in its place. Any instruction made on the way
  // stands directly before `inst`. Nothing is erased, and folding again and again always ends.
  // Phis, loads, stores and branches are the caller's business.
  ir::Inst fold(ir::Inst inst) const;

  // The constant that `inst` would give if its id operands were `arguments`, in order, each a
  // constant or OpUndef. Null if that is not known. Changes nothing but the module's constants.
  ir::Inst evaluate(ir::Inst inst, std::span<const ir::Inst> arguments) const;

  bool grants(ir::Inst inst, Freedom needed) const { return policy_.grants(inst, needed); }

 private:
  FloatPolicy policy_;
};

}  // namespace spur::fold
