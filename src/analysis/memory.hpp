// What a pointer points into, and whether two pointers can overlap.
#pragma once

#include "ir/module.hpp"
#include "ir/ops.hpp"

namespace spur::ir {

// The variable, parameter or other opaque source that `pointer` is an access chain or a copy of.
Inst root_of(Inst pointer);

// Who can change the memory while this invocation runs.
enum class Sharing : uint8_t {
  ReadOnly,  // Nobody.
  Private,   // Only this invocation, through this root or a pointer made from it.
  Shared,    // Other invocations too, or this one through another root.
};

// `root` comes from root_of().
Sharing sharing_of(Inst root);

// Whether accesses through `pointer` are volatile by a decoration.
bool is_volatile(Inst pointer);

// A load or a store with no duty beyond moving its value: it may be merged or removed.
bool is_plain_access(Inst access);

// A plain load of memory that nobody can change.
bool is_read_only_load(Inst inst);

// False only if the two certainly name disjoint memory.
bool may_alias(Inst first, Inst second);

}  // namespace spur::ir
