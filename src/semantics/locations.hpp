// Which locations and components a stage's inputs and outputs take. A matrix, an array or a struct
// takes those of its parts, one after the other.
#pragma once

#include "grammar/grammar.hpp"

namespace spur {

inline constexpr uint32_t kComponentsPerLocation = 4;

// A 64-bit number takes two components, and any narrower one takes one.
constexpr uint32_t components_taken(uint32_t width, uint32_t lanes) {
  return lanes * (width == 64 ? 2 : 1);
}

// By a scalar or a vector.
constexpr uint32_t locations_taken(uint32_t width, uint32_t lanes) {
  return width == 64 && lanes > 2 ? 2 : 1;
}

// Counted from its vector's first.
constexpr uint32_t location_of_lane(uint32_t width, uint32_t lane) {
  return locations_taken(width, lane + 1) - 1;
}

// Whether the variable's outermost array has an element for each vertex or primitive, and so takes
// no locations. `is_patch` and `is_per_vertex` say whether it has Patch and PerVertexKHR.
constexpr bool is_arrayed(ExecutionModel model, StorageClass storage, bool is_patch,
                          bool is_per_vertex) {
  using enum ExecutionModel;
  if (is_patch) return false;
  if (storage == StorageClass::Output) return one_of(model, TessellationControl, MeshNV, MeshEXT);
  return one_of(model, TessellationControl, TessellationEvaluation, Geometry) ||
         (model == Fragment && is_per_vertex);
}

}  // namespace spur
