// Keeps a candidate from having undefined values that the module did not have before the edits.
#pragma once

#include <vector>

#include "reduce/fillers.hpp"

namespace spur::reduction {

class UndefGuard {
 public:
  // Before the edits. One that is not strict only prefers constants where the kits make an OpUndef.
  UndefGuard(ir::Module& module, bool is_strict);

  // After them. False if it is strict, and a new OpUndef has a type without constants.
  bool settle(const Fillers& fillers) const;

 private:
  struct Write {
    ir::Variable variable;
    ir::Inst writer;
  };

  void hide_old_undefs() const;
  void note_writes(ir::Variable variable);

  ir::Module& module_;
  bool is_strict_;
  std::vector<Write> writes_;
};

// Does nothing if it has an initializer, or its type has no constants.
void initialize_with_zero(ir::Variable local, const Fillers& fillers);

}  // namespace spur::reduction
