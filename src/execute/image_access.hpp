// What the instructions that read, write or sample an image have in common.
#pragma once

#include "execute/launch.hpp"

namespace spur::execute {

// The parts of an image instruction that follow the image and the coordinate.
class ImageAccess {
 public:
  explicit ImageAccess(Operation operation);

  // The place of an image operand among the instruction's; 0 if it is not there.
  size_t find(ImageOperandsMask wanted) const;
  // Of ConstOffset or Offset; 0 without either.
  int64_t offset(uint32_t axis) const;
  // Of the texel that is read or written.
  const Type& texel_type() const;
  // Where that texel goes. A sparse instruction is told that it is resident.
  Cell* resident_result() const;

 private:
  Operation operation_;
  uint32_t mask_;
};

// The codes of sparse instructions are the interpreter's own.
constexpr bool is_resident(uint64_t code) { return code % 2 == 1; }

using Coordinates = std::array<uint64_t, 3>;

// The place in BoundImage::texels; nothing if the image has no such texel.
std::optional<uint64_t> texel_index(const BoundImage& image, uint64_t level, Coordinates at,
                                    uint64_t sample = 0);

}  // namespace spur::execute
