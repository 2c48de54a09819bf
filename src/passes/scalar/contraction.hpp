#pragma once

#include "fold/folder.hpp"

namespace spur::passes {

// Writes a shader's `a * b + c` as Fma, which takes fewer words, where it may be contracted.
bool contract_products(ir::Module& module, const fold::Folder& folder);

}  // namespace spur::passes
