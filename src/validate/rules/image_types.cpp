// Image and sampled image types.
#include "validate/rules/chapters.hpp"
#include "validate/rules/image.hpp"

namespace spur::val {
namespace {

bool is_integer(ImageFormat format) { return format >= ImageFormat::Rgba32i; }
bool is_wide(ImageFormat format) { return one_of(format, ImageFormat::R64i, ImageFormat::R64ui); }
bool is_signed(ImageFormat format) {
  return (is_integer(format) && format <= ImageFormat::R8i) || format == ImageFormat::R64i;
}

void check_vulkan_image(const Image& image) {
  const Type& type = image.type;
  const Type& texel = image.sampled_type;
  require(texel.is(kNumber.bits(32)) || texel.is(kInt.bits(64)), type.operand(0),
          "[OpTypeImage-04656] must be a 32-bit integer or float, or a 64-bit integer");
  require(image.sampled != 0, type, "[OpTypeImage-04657] Sampled must be 1 or 2");
  require(image.dim != Dim::SubpassData || image.arrayed == 0, type,
          "[OpTypeImage-06214] a subpass input cannot be arrayed");
  require(image.dim != Dim::Rect, type, "[OpTypeImage-09638] Vulkan has no Rect images");
  if (image.format == ImageFormat::Unknown) return;
  require(
      is_integer(image.format) == texel.is(kInt) && is_wide(image.format) == (texel.width == 64),
      type, "[Image-04965] the format does not hold texels of type {}", texel);
}

void check_opencl_image(const Image& image) {
  const Type& type = image.type;
  require(image.sampled_type.is(kVoid), type.operand(0), "must be void in OpenCL");
  require(image.arrayed == 0 || one_of(image.dim, Dim::k1D, Dim::k2D), type,
          "in OpenCL, only 1D and 2D images can be arrayed");
  require(image.multisampled == 0 && image.sampled == 0, type,
          "in OpenCL, MS and Sampled must be 0");
  require(type.operand(7), type, "in OpenCL, an image needs an access qualifier");
}

void check_plain_image(const Module& module, const Image& image) {
  const Type& type = image.type;

  require(image.depth <= 2 && image.sampled <= 2, type, "Depth and Sampled must be 0, 1 or 2");
  require(image.arrayed <= 1 && image.multisampled <= 1, type, "Arrayed and MS must be 0 or 1");
  if (one_of(image.dim, Dim::SubpassData, Dim::TileImageDataEXT)) {
    require(image.sampled == 2, type, "[OpTypeImage-06214] {:a} image must have Sampled 2",
            image.dim);
    require(image.format == ImageFormat::Unknown, type, "{:a} image must have the Unknown format",
            image.dim);
  } else if (image.multisampled == 1 && image.sampled == 2) {
    require_capability(module, type, Capability::StorageImageMultisample,
                       "a multisampled storage image");
  }
  require(image.dim != Dim::TileImageDataEXT ||
              (image.depth == 0 && image.arrayed == 0 && !image.sampled_type.is(kVoid)),
          type, "a tile image needs a sampled type, and can be neither depth nor arrayed");
  if (module.is_vulkan) check_vulkan_image(image);
  if (module.is_opencl) check_opencl_image(image);
  expect_type(type.operand(0), kNumber | kVoid);
}

}  // namespace

void check_format_signedness(const Inst& inst, const Image& image, uint32_t extension) {
  if (!is_integer(image.format)) return;
  const bool is_read_as_signed = extension != 0 ? has_any(extension, ImageOperandsMask::SignExtend)
                                                : !image.sampled_type.is(kUint);
  require(is_read_as_signed == is_signed(image.format), inst,
          "[Image-04965] accesses {} texels as {}", is_read_as_signed ? "unsigned" : "signed",
          is_read_as_signed ? "signed" : "unsigned");
}

void check_image_type(const Module& module, const Type& type) {
  const Image image(type);
  if (type.is(Op::TypeImage)) return check_plain_image(module, image);
  expect_type(type.operand(0), declared_by(Op::TypeImage));
  require(
      image.sampled != 2, type.operand(0),
      "[OpTypeImage-04657] [OpTypeSampledImage-06671] is a storage image, which cannot be sampled");
  require(image.dim != Dim::Buffer || module.minor_version < 6, type.operand(0),
          "is a buffer, which from SPIR-V 1.6 cannot be sampled");
}

}  // namespace spur::val
