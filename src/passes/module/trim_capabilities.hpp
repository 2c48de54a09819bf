#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Removes capabilities that nothing needs, with the extensions that only they needed. It only
// touches those for which it knows every rule that can ask for them.
bool trim_capabilities(ir::Module& module);

}  // namespace spur::passes
