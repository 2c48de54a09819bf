// What the image chapters share.
#pragma once

#include "validate/module.hpp"

namespace spur::val {

// The operands of an OpTypeImage.
struct Image {
  // Takes an image type or a sampled image type.
  explicit Image(const Type& either)
      : type(either.is(Op::TypeSampledImage) ? either.element() : either),
        sampled_type(type.link(2)),
        dim(static_cast<Dim>(type.word(3))),
        depth(type.word(4)),
        arrayed(type.word(5)),
        multisampled(type.word(6)),
        sampled(type.word(7)),
        format(static_cast<ImageFormat>(type.word(8))) {}

  // The coordinates of a point in one layer.
  uint32_t plane_size() const {
    if (one_of(dim, Dim::k1D, Dim::Buffer)) return 1;
    return one_of(dim, Dim::k3D, Dim::Cube) ? 3 : 2;
  }
  bool has_levels() const { return one_of(dim, Dim::k1D, Dim::k2D, Dim::k3D, Dim::Cube); }

  const Type& type;
  const Type& sampled_type;
  Dim dim;
  uint32_t depth;
  uint32_t arrayed;
  uint32_t multisampled;
  uint32_t sampled;  // 1 with a sampler, 2 for storage, 0 if only known at run time.
  ImageFormat format;
};

// How an instruction accesses texels.
struct TexelAccess {
  enum class Kind : uint8_t { ImplicitLod, ExplicitLod, Gather, Fetch, Read, Write };

  Kind kind;
  bool is_projective = false;
  bool compares = false;
  bool is_sparse = false;

  template <typename... Kinds>
  bool is(Kinds... kinds) const {
    return one_of(kind, kinds...);
  }
};

// `mask` may be absent.
void check_image_operands(const Module& module, Operand mask, const Image& image,
                          TexelAccess access);
// Under Vulkan. `extension` is the mask's SignExtend and ZeroExtend bits.
void check_format_signedness(const Inst& inst, const Image& image, uint32_t extension);

}  // namespace spur::val
