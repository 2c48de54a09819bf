// What a shader stage reads from the stage before it, so that the earlier one can skip the rest.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "spur/diagnostic.hpp"
#include "spur/export.hpp"

namespace spur {

// Both lists are sorted.
struct LiveInputs {
  std::vector<uint32_t> locations;
  // Of PointSize, ClipDistance and CullDistance, by their numbers. All others count as read.
  std::vector<uint32_t> built_ins;
};

// For a tessellation, geometry or fragment shader. Optimize it first: dead code counts as a read.
SPUR_API Result<LiveInputs> live_inputs(std::span<const uint32_t> module);

// The flag for Pipeline::add() that removes the earlier stage's stores to all other outputs.
SPUR_API std::string dead_output_stores_flag(const LiveInputs& live);

}  // namespace spur
