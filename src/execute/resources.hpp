// Names for all that lies outside a module, in terms that do not depend on its ids. Two modules
// that share a table see the same inputs, and their outputs can be compared.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "execute/cell.hpp"

namespace spur::execute {

struct Resource {
  enum class Kind : uint8_t {
    Descriptor,  // first: set. second: binding. index: element.
    Texels,      // The contents of such an image.
    PushConstants,
    Physical,      // All that addresses in the inputs lead to.
    Parameter,     // first: its number.
    Argument,      // What a parameter points to.
    Pipe,          // first: its parameter, or its turn among pipe storages. second: 1 for those.
    Other,         // first: storage class. second: location or built-in. index: invocation.
    Input,         // first: location. index: invocation.
    BuiltInInput,  // first: which.
    Answer,        // What an instruction gets that only a driver could run. index: invocation.
    // These hold nothing until they are written.
    Output,         // first: location. second: 1 for a patch, 2 for Index 1. index: invocation.
    BuiltInOutput,  // first: which.
    Events,         // index: invocation.
    PipeCounts,     // first and second: as for its pipe.
    Result,         // Of an exported function.
  };

  auto operator<=>(const Resource&) const = default;
  bool holds_inputs() const { return kind < Kind::Output; }

  Kind kind;
  uint32_t first = 0;
  uint32_t second = 0;
  uint32_t index = 0;
};

using ResourceId = uint32_t;

// A byte of a resource.
struct Spot {
  ResourceId resource;
  uint64_t offset;
};

// Inputs, outputs and events have this many bytes for each cell, whatever its type.
inline constexpr uint64_t kCellBytes = 8;
// And these many for each vertex of an array of them, and for each emitted vertex or event.
inline constexpr uint64_t kVertexBytes = 1 << 10;
inline constexpr uint64_t kEventBytes = 1 << 20;

inline constexpr uint64_t kTexelBytes = 32;
// Each coordinate wraps around: x and y after 4,096, z after 256 and the sample after 8.
constexpr uint64_t texel_offset(uint64_t x, uint64_t y, uint64_t z, uint64_t sample) {
  return ((x & 0xFFF) | (y & 0xFFF) << 12 | (z & 0xFF) << 24 | (sample & 7) << 32) * kTexelBytes;
}

class Resources {
 public:
  // `name` is the module's own, for messages.
  ResourceId id_of(const Resource& resource, std::string_view name = {});
  const Resource& operator[](ResourceId id) const { return resources_[id]; }
  uint32_t size() const { return static_cast<uint32_t>(resources_.size()); }

  // As in "'lights' (set 0, binding 2), byte 16".
  std::string describe(Spot spot) const;

 private:
  std::vector<Resource> resources_;
  std::vector<std::string> names_;
  std::map<Resource, ResourceId> ids_;
};

}  // namespace spur::execute
