// Walks and rewrites the tree of access chains that grows from a pointer.
#pragma once

#include "ir/builder.hpp"

namespace spur::ir {

// Calls `accept` on each use of `root`, or of an access chain made from it, that is not itself such
// a chain. Stops and returns false as soon as `accept` does. `accept` must not change
// any use.
template <typename Accept>
bool all_accesses(Inst root, Accept&& accept) {
  Vec<Inst> pointers = {root};
  while (!pointers.empty()) {
    for (const Use use : pointers.pop().uses()) {
      if (use.user().as<AccessChain>() && use.index() == 0) {
        pointers.push_back(use.user());
      } else if (!accept(use)) {
        return false;
      }
    }
  }
  return true;
}

inline bool is_store_target(Use use) {
  return use.user().is(Op::Store) && use.index() == Store::kPointer;
}

// Follows as many chains as lead into a promoted variable: to a matrix's column, and on to a lane.
inline Inst variable_behind(Inst pointer) {
  for (int level = 0; level < 2 && pointer.as<AccessChain>(); ++level)
    pointer = AccessChain(pointer).base();
  return pointer;
}

// The element of `aggregate` that a constant index selects. An access past the end of an array is
// undefined, and unrolling leaves such accesses in arms that never run, so they get the last one.
std::optional<uint32_t> selected_element(Type aggregate, Inst index);

// The variables of the entry block.
Vec<Variable> local_variables(Function function);
bool has_local_variables(Function function);

// Gives the access chains and copies made from `root` the storage class that it has.
bool propagate_storage_class(Inst root);

// A pointer to the memory of class `storage` that `value` was read from, whole or in part; null if
// there is none. It is made at `place` if it does not exist yet.
Inst pointer_behind(Inst value, StorageClass storage, const Builder& place);

// Whether lower_copy() applies.
bool is_plain_copy(Inst inst);
// Turns OpCopyMemory into a load and a store.
void lower_copy(CopyMemory copy);
// Turns a local variable's initializer into a store.
void lower_initializer(Variable variable);

}  // namespace spur::ir
