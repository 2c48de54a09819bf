// What a pointer points into, who else sees that memory, and whether two pointers can overlap.
#pragma once

#include "ir/module.hpp"
#include "ir/ops.hpp"
#include "semantics/storage.hpp"

namespace spur::ir {

// Whether the chain's result is certain to lie inside the element that its first `levels` indexes
// select. An address, unlike a logical pointer, may be indexed past the end of an array.
bool stays_inside(AccessChain chain, uint32_t levels = 0);

// The pointer that `pointer` is a copy of, or an access chain that stays inside of; else null.
Inst base_of(Inst pointer);
// The variable, parameter or other opaque source at the end of those.
Inst root_of(Inst pointer);

// How many indexes into what `pointer` points to select among descriptors.
uint32_t descriptor_levels(Inst pointer);

// `root` comes from root_of(). Memory is only Private if no other root can reach it.
Sharing sharing_of(Inst root);

// Whether accesses through `pointer` may be volatile, or coherent, by a decoration.
bool is_volatile(Inst pointer);
bool is_coherent(Inst pointer);

// A load or a store with no duty beyond moving its value: it may be merged or removed.
bool is_plain_access(Inst access);

// A plain load of memory that nobody can change.
bool is_read_only_load(Inst inst);

// Whether it reads memory through which running invocations talk to each other.
bool may_receive(Inst inst);

// False only if the two certainly name disjoint memory.
bool may_alias(Inst first, Inst second);
// Whether `inst` may write that memory, or let another invocation's write show.
bool may_overwrite(Inst inst, Inst pointer);

}  // namespace spur::ir
