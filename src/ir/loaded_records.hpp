// The first half of loading: a record for each instruction, with its operands in their use lists.
// None of them stands in a section or a block yet.
#pragma once

#include "binary/view.hpp"
#include "ir/module.hpp"

namespace spur::ir {

inline const binary::InstView& source_of(const binary::View& view, Handle handle) {
  return view.instructions()[index_in_input(handle)];
}

// Adds to `unsettled` each instruction that names a label, a later id, or a value that may belong
// to another function. Throws a Failure if an id is not defined, or a result type is not a type.
void load_records(const binary::View& view, Module& module, Vec<Handle, 64>& unsettled);

}  // namespace spur::ir
