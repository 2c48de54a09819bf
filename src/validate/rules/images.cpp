// Image instructions.
#include "validate/rules/chapters.hpp"
#include "validate/rules/image.hpp"

namespace spur::val {
namespace {

using enum TexelAccess::Kind;

constexpr Pattern kImage = declared_by(Op::TypeImage);
constexpr Pattern kSampledImage = declared_by(Op::TypeSampledImage);

Image image_of(Operand operand, Pattern pattern) {
  expect(operand, pattern);
  return Image(operand.type());
}

std::optional<TexelAccess> texel_access(Op op) {
  using enum Op;
  // The sampling opcodes count in binary: explicit, comparing, projective.
  for (const Op first : {ImageSampleImplicitLod, ImageSparseSampleImplicitLod}) {
    const uint32_t form = raw(op) - raw(first);
    if (form < 8)
      return {{(form & 1) != 0 ? ExplicitLod : ImplicitLod, (form & 4) != 0, (form & 2) != 0,
               first != ImageSampleImplicitLod}};
  }
  switch (op) {
    case ImageFetch: return {{.kind = Fetch}};
    case ImageGather:
    case ImageGatherQCOM: return {{.kind = Gather}};
    case ImageDrefGather: return {{.kind = Gather, .compares = true}};
    case ImageRead: return {{.kind = Read}};
    case ImageWrite: return {{.kind = Write}};
    case ImageSparseFetch: return {{.kind = Fetch, .is_sparse = true}};
    case ImageSparseGather: return {{.kind = Gather, .is_sparse = true}};
    case ImageSparseDrefGather: return {{.kind = Gather, .compares = true, .is_sparse = true}};
    case ImageSparseRead: return {{.kind = Read, .is_sparse = true}};
    default: return std::nullopt;
  }
}

const Type& texel_type(const Inst& inst, TexelAccess access) {
  if (access.is(Write)) return inst.operand(2).type();
  if (!access.is_sparse) return inst.type();
  require(inst.type().member_count() == 2 && inst.type().member(0).is(kInt), inst.result(),
          "must be a struct of an integer and a texel");
  return inst.type().member(1);
}

void check_texel(const Module& module, const Inst& inst, const Image& image, TexelAccess access) {
  const Type& texel = texel_type(inst, access);
  const bool is_scalar = access.compares && !access.is(Gather);
  const Pattern shape = is_scalar                ? kNumber
                        : access.is(Read, Write) ? kNumbers
                                                 : kNumberVector.of(4);
  require(texel.is(shape), inst, "the texel must be {}, not {}", shape, texel);
  if (access.is(Read)) {
    const Pattern in_opencl = image.depth == 1 ? kFloat : kNumberVector.of(4);
    require(!module.is_opencl || texel.is(in_opencl), inst, "in OpenCL, the texel must be {}",
            in_opencl);
  }
  require(
      texel.component() == image.sampled_type || (image.sampled_type.is(kVoid) && !access.compares),
      inst, "the texel's components must have the image's sampled type, {}", image.sampled_type);
}

void check_coordinate(const Module& module, Operand coordinate, const Image& image,
                      TexelAccess access) {
  const bool has_level = coordinate.user->is(Op::ImageSampleExplicitLod);
  const Pattern kind = access.is(Fetch)                      ? kInts
                       : has_level || access.is(Read, Write) ? kNumbers
                                                             : kFloats;
  expect(coordinate, kind.bits(32));
  require_extra(module,
                !has_level || coordinate.type().is(kFloats) || module.has(Capability::Kernel),
                coordinate, "must be made of floats, except in a kernel");
  // Storage accesses address a cube by face, which shares a coordinate with the layer.
  const bool by_face = image.dim == Dim::Cube && access.is(Read, Write);
  const uint32_t needed = by_face ? 3 : image.plane_size() + image.arrayed + access.is_projective;
  require(coordinate.type().lanes >= needed, coordinate, "needs at least {} components", needed);
}

void check_storage_access(const Module& module, Operand operand, const Image& image,
                          TexelAccess access) {
  using enum Capability;
  const Inst& inst = *operand.user;
  require(image.sampled != 1, operand, "must be a storage image");
  require(image.dim != Dim::TileImageDataEXT, operand, "cannot be a tile image");
  if (image.dim == Dim::SubpassData) {
    require(inst.is(Op::ImageRead), operand,
            "is a subpass input, which only OpImageRead can access");
    require_stages(module, inst, kFragment, "{1:a} shader has no subpass inputs");
    const Inst& point = *operand.next();
    const bool is_origin = point.is(Op::ConstantNull) ||
                           (point.is(Op::ConstantComposite) && point.link(3).integer() == 0 &&
                            point.link(4).integer() == 0);
    require(is_origin, operand.next(), "[SubpassData-04660] must be the constant (0, 0)");
  } else if (module.is_vulkan && image.format == ImageFormat::Unknown) {
    require_capability(
        module, inst,
        access.is(Read) ? StorageImageReadWithoutFormat : StorageImageWriteWithoutFormat,
        "an image of unknown format");
  }
  require(!module.is_opencl || !access.is(Write) || !inst.operand(3) || module.has(ImageMipmap),
          inst, "in OpenCL, a write takes no image operands");
  if (image.sampled != 2) return;
  if (image.dim == Dim::k1D) require_capability(module, inst, Image1D, "a 1D storage image");
  if (image.dim == Dim::Rect) require_capability(module, inst, ImageRect, "a Rect storage image");
  if (image.dim == Dim::Buffer)
    require_capability(module, inst, ImageBuffer, "a storage texel buffer");
  if (image.arrayed == 0) return;
  if (image.dim == Dim::Cube)
    require_capability(module, inst, ImageCubeArray, "a storage cube array");
  if (image.multisampled == 1)
    require_capability(module, inst, ImageMSArray, "a multisampled storage array");
}

void check_sampling(const Module& module, Operand operand, const Image& image, TexelAccess access) {
  const Inst& inst = *operand.user;
  const Operand third = inst.operand(2);
  require(image.multisampled == 0, operand, "is multisampled, so it cannot be sampled");
  if (access.is_projective) {
    require(one_of(image.dim, Dim::k1D, Dim::k2D, Dim::k3D, Dim::Rect) && image.arrayed == 0,
            operand, "must be 1D, 2D, 3D or Rect, and not arrayed, for projective sampling");
  }
  if (access.compares) {
    expect(third, kFloat32);
    require(!module.is_vulkan || image.dim != Dim::k3D, operand,
            "[OpImage-04777] cannot be 3D for a depth comparison");
  }
  if (access.is(Gather)) {
    if (access.compares) return;
    expect(third, kInt32);
    require(!module.is_vulkan || third->is(Role::Constant), third,
            "[OpImageGather-04664] must be a constant");
  }
  if (access.is(ImplicitLod)) require_derivatives(module, inst);
}

void check_gather_mode(const Module& module, const Inst& inst, const Image& image) {
  const Operand mode = inst.operand(3);
  require(image.dim != Dim::Cube, inst.operand(0), "must be 2D or Rect");
  expect(mode, kInt32);
  require_extra(module, mode->is(Role::Constant), mode, "must be a constant");
  const std::optional<uint64_t> value = mode->integer();
  if (!value) return;
  require(*value <= raw(GatherModes::GatherV2QCOM), mode, "is not a gather mode");
  require_capability(module, inst,
                     *value == raw(GatherModes::Gather4x1QCOM)
                         ? Capability::ImageGatherLinearQCOM
                         : Capability::ImageGatherExtendedModesQCOM,
                     "this mode");
}

void check_texel_access(const Module& module, const Inst& inst, TexelAccess access) {
  const auto [operand, coordinate] = inst.operands<2>();
  require(!access.is_sparse || !access.is_projective, inst, "is reserved");
  require(!module.is_vulkan || !access.is(Read) || texel_type(inst, access).lanes == 4, inst,
          "[Result-04780] the texel must have four components");
  const Image image = image_of(operand, access.is(Fetch, Read, Write) ? kImage : kSampledImage);
  check_texel(module, inst, image, access);
  require(!access.is(Gather) || one_of(image.dim, Dim::k2D, Dim::Cube, Dim::Rect), operand,
          "[OpImage-04777] must be 2D, Cube or Rect for a gather");
  check_coordinate(module, coordinate, image, access);
  if (access.is(Read, Write)) {
    check_storage_access(module, operand, image, access);
  } else if (access.is(Fetch)) {
    require(image.dim != Dim::Cube && image.sampled == 1, operand,
            "must have Sampled 1, and cannot be a Cube");
  } else {
    check_sampling(module, operand, image, access);
  }
  Operand mask = inst.operand(access.compares || access.is(Gather, Write) ? 3 : 2);
  if (inst.is(Op::ImageGatherQCOM)) {
    check_gather_mode(module, inst, image);
    mask = mask.next();
  }
  check_image_operands(module, mask, image, access);
  if (!has_any(mask.literal(), ImageOperandsMask::ZeroExtend)) return;
  module.check_extra_if(access.is(Write), [&] {
    require(!texel_type(inst, access).component().is(shaped(Shape::Signed)), inst,
            "ZeroExtend needs an unsigned texel");
  });
}

void check_sampled_image(const Module& module, const Inst& inst) {
  signature(inst, kSampledImage, {kImage, declared_by(Op::TypeSampler)});
  const Operand operand = inst.operand(0);
  const Image given(operand.type());
  const Image wanted(inst.type());
  const auto key = [](const Image& image) {
    return std::array{image.sampled_type.index, raw(image.dim), image.arrayed,
                      image.multisampled,       image.sampled,  raw(image.format),
                      image.type.word(9)};
  };
  require(key(given) == key(wanted), operand, "must have type {}, or differ from it only in Depth",
          wanted.type);
  require(!module.is_vulkan || given.sampled == 1, operand,
          "[OpTypeSampledImage-06671] must have Sampled 1");
  require(given.dim != Dim::SubpassData, operand, "cannot be a subpass input");
}

void check_query(const Module& module, const Inst& inst) {
  const auto [operand, second] = inst.operands<2>();
  const Image image = image_of(operand, inst.is(Op::ImageQueryLod) ? kSampledImage : kImage);
  const uint32_t extents = (image.dim == Dim::Cube ? 2 : image.plane_size()) + image.arrayed;
  if (inst.is(Op::ImageQuerySizeLod, Op::ImageQueryLod, Op::ImageQueryLevels)) {
    require(image.has_levels(), operand, "must be 1D, 2D, 3D or Cube");
    require(!module.is_vulkan || image.sampled == 1, operand,
            "[OpImageQuerySizeLod-04659] must have Sampled 1");
  }
  require(image.dim != Dim::TileImageDataEXT, operand, "cannot be a tile image");
  require(!operand->is(Op::Load) ||
              operand->link(3).type().storage() != StorageClass::TileAttachmentQCOM,
          operand, "[TileAttachmentQCOM-10697] is a tile attachment, which cannot be queried");
  switch (inst.op) {
    case Op::ImageQuerySizeLod:
      require(image.multisampled == 0, operand, "cannot be multisampled");
      return signature(inst, kInts.of(extents), {kImage, kInt32});
    case Op::ImageQuerySize:
      require(image.dim != Dim::SubpassData, operand, "cannot be a subpass input");
      require(!image.has_levels() || image.multisampled == 1 || image.sampled != 1, operand,
              "has levels of detail; use OpImageQuerySizeLod");
      return expect(inst.result(), kInts.of(extents));
    case Op::ImageQueryLod:
      signature(inst, kFloatVector.of(2), {kSampledImage, kFloats.bits(32)});
      require(second.type().lanes >= image.plane_size(), second, "needs at least {} components",
              image.plane_size());
      return require_derivatives(module, inst);
    case Op::ImageQuerySamples:
      require(image.dim == Dim::k2D && image.multisampled == 1, operand,
              "must be 2D and multisampled");
      [[fallthrough]];
    default: return expect(inst.result(), kInt);
  }
}

void check_texel_pointer(const Module& module, const Inst& inst) {
  using enum ImageFormat;
  const bool is_untyped = inst.is(Op::UntypedImageTexelPointerEXT);
  const Operand pointer = inst.operand(is_untyped ? 1 : 0);
  const Operand coordinate = pointer.next();
  const Operand sample = coordinate.next();
  require(inst.type().storage() == StorageClass::Image, inst.result(),
          "must be a pointer into Image memory");
  if (is_untyped) expect_type(inst.operand(0), kImage);
  expect(pointer, is_untyped ? kPointer : kImage.behind_pointer());
  const Image image(is_untyped ? *inst.operand(0) : pointer.type().pointee());
  const Type& texel = inst.type().pointee();
  const bool is_half_vector = texel.is(kFloatVector.bits(16)) &&
                              module.has(Capability::AtomicFloat16VectorNV) &&
                              image.format == (texel.lanes == 2 ? Rg16f : Rgba16f);
  require(is_untyped || is_half_vector || texel == image.sampled_type, inst.result(),
          "must point to the image's sampled type, {}", image.sampled_type);
  require(!one_of(image.dim, Dim::SubpassData, Dim::TileImageDataEXT), pointer,
          "cannot be {:a} image", image.dim);
  require(image.arrayed == 0 || one_of(image.dim, Dim::k1D, Dim::k2D, Dim::Cube), pointer,
          "cannot be an arrayed {} image", image.dim);
  expect(coordinate,
         kInts.bits(32).of(image.dim == Dim::Cube ? 3 : image.plane_size() + image.arrayed));
  expect(sample, kInt);
  require(image.multisampled == 1 || sample->integer() == 0, sample,
          "must be the constant 0, as the image is not multisampled");
  require(
      !module.is_vulkan || is_half_vector || one_of(image.format, R64i, R64ui, R32f, R32i, R32ui),
      pointer,
      is_untyped
          ? "[OpUntypedImageTexelPointerEXT-11416] must have the format R64i, R64ui, R32f, R32i or "
            "R32ui"
          : "[OpImageTexelPointer-04658] must have the format R64i, R64ui, R32f, R32i or R32ui");
}

void check_attachment_read(const Module& module, const Inst& inst) {
  require_stages(module, inst, kFragment);
  if (inst.is(Op::DepthAttachmentReadEXT)) return signature(inst, kFloat32, {kInt32});
  if (inst.is(Op::StencilAttachmentReadEXT)) return signature(inst, kInt32, {kInt32});
  signature(inst, kNumbers, {kImage, kInt32});
  const Image image(inst.operand(0).type());
  require(image.dim == Dim::TileImageDataEXT, inst.operand(0), "must be a tile image");
  require(inst.type().component() == image.sampled_type, inst.result(),
          "must have components of type {}", image.sampled_type);
}

}  // namespace

void check_image(const Module& module, const Inst& inst) {
  if (const std::optional<TexelAccess> access = texel_access(inst.op))
    return check_texel_access(module, inst, *access);
  if (inst.op >= Op::ImageQueryFormat && inst.op <= Op::ImageQuerySamples)
    return check_query(module, inst);
  switch (inst.op) {
    case Op::SampledImage: return check_sampled_image(module, inst);
    case Op::Image:
      expect(inst.operand(0), kSampledImage);
      return expect(inst.result(), inst.operand(0).type().element());
    case Op::ImageTexelPointer:
    case Op::UntypedImageTexelPointerEXT: return check_texel_pointer(module, inst);
    case Op::ImageSparseTexelsResident: return signature(inst, kBool, {kInt});
    case Op::ColorAttachmentReadEXT:
    case Op::DepthAttachmentReadEXT:
    case Op::StencilAttachmentReadEXT: return check_attachment_read(module, inst);
    default: return;
  }
}

}  // namespace spur::val
