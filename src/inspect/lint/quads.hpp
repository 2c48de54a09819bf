// What can differ between the four invocations that take a derivative together. The optimizer must
// prove that a value is uniform; a warning needs a reason to believe that it is not.
#pragma once

#include <set>
#include <utility>

#include "ir/ops.hpp"

namespace spur::inspect {

bool takes_derivative(ir::Inst inst);

// Whether a global variable is an input with a value for each invocation.
bool is_varying_input(ir::Inst variable);

// The members of structs that do not vary, even in an input that does.
class FlatMembers {
 public:
  explicit FlatMembers(ir::Module& module);

  // Whether `user` is an access chain that selects one.
  bool are_selected_by(ir::Inst user) const;

 private:
  std::set<std::pair<ir::Handle, uint32_t>> members_;
};

// Whether the result can differ even if the operands do not.
bool varies_by_itself(ir::Inst inst);

// Whether the result is the same even if the operands are not.
bool unifies(ir::Inst inst);

}  // namespace spur::inspect
