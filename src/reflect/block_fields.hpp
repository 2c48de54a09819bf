// Compares how two modules lay out one block.
#pragma once

#include "spur/reflect.hpp"

namespace spur::reflection {

// A member that is no struct. An array of structs has the fields of its first element.
struct Field {
  std::string path;
  std::string type;  // With all that bears on its layout.
  uint64_t offset;
  uint64_t size;
};

// In the order of their offsets.
std::vector<Field> fields_of(const Reflection& module, const Reflection::Resource& block);

// The first two that overlap and are not alike. A module may leave out what it does not need.
std::optional<std::pair<Field, Field>> find_clash(std::span<const Field> first,
                                                  std::span<const Field> second);

}  // namespace spur::reflection
