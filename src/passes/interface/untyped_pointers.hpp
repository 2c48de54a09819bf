#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Makes the pointers into explicitly laid-out memory untyped, as in SPV_KHR_untyped_pointers. A
// storage class stays typed if any instruction that uses it needs that.
bool convert_to_untyped_pointers(ir::Module& module);

}  // namespace spur::passes
