// Asks one question of the uses of many values.
#pragma once

#include <algorithm>
#include <utility>

#include "ir/inst.hpp"
#include "support/vec.hpp"

namespace spur::ir {

// Drops each of `values` that has a use for which `accept(value, use)` is false.
// In a large function each step along a list of uses misses the cache. So the lists of a batch are
// walked in turns, and their misses overlap.
template <typename Value, typename Accept>
void keep_if_all_uses(Vec<Value>& values, Accept&& accept) {
  constexpr uint32_t kBatch = 16;
  for (uint32_t first = 0; first < values.size(); first += kBatch) {
    const std::span<Value> batch(&values[first], std::min(kBatch, values.size() - first));
    Vec<Uses, kBatch> unseen;
    for (const Value value : batch) unseen.push_back(value.uses());
    for (bool stepped = true; std::exchange(stepped, false);) {
      for (uint32_t i = 0; i < batch.size(); ++i) {
        if (!batch[i] || !(unseen[i] != End{})) continue;
        if (!accept(batch[i], *unseen[i])) batch[i] = {};
        ++unseen[i];
        stepped = true;
      }
    }
  }
  values.erase_if([](Value value) { return !value; });
}

}  // namespace spur::ir
