// Finds where a shader still treats a resource as a value, which legalization exists to end.
#pragma once

#include <optional>

#include "ir/module.hpp"

namespace spur::ir {

struct UnresolvedResource {
  Inst holder;           // The variable, phi or select that holds it.
  Inst use;              // An instruction that needs it, or else the one that sets it.
  Vec<Inst> candidates;  // Some of the global variables that it may stand for.
};

// The first image, sampler or logical pointer that is stored, or chosen where none may be.
std::optional<UnresolvedResource> find_unresolved_resource(Module& module);

}  // namespace spur::ir
