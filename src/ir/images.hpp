// Cursors for the types and instructions of images.
#pragma once

#include "ir/ops.hpp"

namespace spur::ir {

class ImageType : public OpCursor<Op::TypeImage> {
 public:
  using OpCursor::OpCursor;
  Type sampled_type() const { return Type(operand(0)); }
  Dim dim() const { return static_cast<Dim>(word(1)); }
};

class SampledImageType : public OpCursor<Op::TypeSampledImage> {
 public:
  using OpCursor::OpCursor;
  Type image_type() const { return Type(operand(0)); }
};

class SampledImage : public OpCursor<Op::SampledImage> {
 public:
  using OpCursor::OpCursor;
  Inst image() const { return operand(0); }
  Inst sampler() const { return operand(1); }
};

// Any instruction that samples, reads, writes or queries an image. The caller knows the opcode.
class ImageAccess : public Narrowed {
 public:
  using Narrowed::Narrowed;
  // An image or a sampled image.
  Inst image() const { return operand(0); }
  Inst coordinate() const { return operand(1); }
  // The operand that holds the mask of image operands; operand_count() if there is none.
  uint32_t mask_index() const {
    uint32_t index = 0;
    while (index < operand_count() && is_id(index)) ++index;
    return index;
  }
  uint32_t mask() const { return mask_index() < operand_count() ? word(mask_index()) : 0; }
};

class TexelPointer : public OpCursor<Op::ImageTexelPointer> {
 public:
  using OpCursor::OpCursor;
  // A pointer to the image.
  Inst image() const { return operand(0); }
  void set_image(Inst pointer) const { set_operand(0, pointer); }
  Inst coordinate() const { return operand(1); }
};

}  // namespace spur::ir
