// Looks up every id of a module in one scan, so that no later walk has to.
#pragma once

#include <span>

#include "grammar/grammar.hpp"
#include "support/vectors.hpp"

namespace spur::binary {

// Writes the entry of `table` for each word that names an id other than its instruction's result,
// and 0 for the other words and for ids beyond the table. True if no such id got 0.
//
// `kinds` and `found` are as long as `words`. The table's size and entries are under 2^31, and its
// first entry is 0.
bool look_up_ids(std::span<const uint32_t> words, const OperandKind* kinds,
                 std::span<const uint32_t> table, uint32_t* found,
                 VectorUnit unit = best_vector_unit());

}  // namespace spur::binary
