// What it takes to read memory in place of its local copy.
#pragma once

#include "passes/memory/fillings.hpp"

namespace spur::passes {

// Before SPIR-V 1.4, a value changes its layout element by element.
bool is_cheap_to_convert(ir::Type from, ir::Type to);

// Every part of a buffer is aligned to its largest number, and an access by address must say so.
// Nothing if the type has many parts.
std::optional<uint32_t> least_alignment(ir::Type type);

// Only a store of this invocation, or something that it does to synchronize, changes the memory.
bool changes_only_by_writes(ir::Load load);

// An array of descriptors would need a capability for that.
bool takes_computed_index(ir::Type type, StorageClass storage);
// Any index will do for a local variable, but not for every original.
bool takes_index(ir::Type type, StorageClass storage, ir::Inst index);
ir::Type indexed_type(ir::Type type, ir::Inst index);

// The variable must have no loads left.
void erase_with_stores(const Filling& filling);

}  // namespace spur::passes
