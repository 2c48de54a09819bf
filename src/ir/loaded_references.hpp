// The loader's checks of what can be judged only once the whole module has been read.
#pragma once

#include "binary/view.hpp"
#include "ir/module.hpp"

namespace spur::ir {

// Throws a Failure unless the labels, functions and local values that `user` names are what it
// needs, and within its reach. The module must be as it was loaded from `view`.
void check_references(const binary::View& view, Inst user);

}  // namespace spur::ir
