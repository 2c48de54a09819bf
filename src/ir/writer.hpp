#pragma once

#include <vector>

#include "ir/module.hpp"

namespace spur::ir {

inline constexpr uint32_t kPortableIdBound = 0x3FFFFF;

// Keeps the input's ids and gives new instructions higher ones. If that would pass `max_id_bound`,
// everything is renumbered densely; if that does too, a Failure is thrown.
std::vector<uint32_t> write(Module& module, uint32_t max_id_bound = kPortableIdBound);

// The next write() numbers all ids from 1, in order of first appearance.
void forget_ids(Module& module);

}  // namespace spur::ir
