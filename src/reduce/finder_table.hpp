#pragma once

#include "spur/reduce.hpp"

namespace spur::reduction {

// Not among builtin_finders(), because it runs only once, at the end.
Finders finishing_finders();

}  // namespace spur::reduction
