// The optional operands of image instructions.
#include <bit>

#include "validate/rules/chapters.hpp"
#include "validate/rules/image.hpp"

namespace spur::val {
namespace {

using enum ImageOperandsMask;
using enum TexelAccess::Kind;

class ImageOperands {
 public:
  ImageOperands(const Module& module, Operand mask, const Image& image, TexelAccess access)
      : module_(module),
        inst_(*mask.user),
        image_(image),
        access_(access),
        bits_(mask.literal()),
        next_(mask.next()) {}

  // In the order of their bits, which is that of their parameters.
  void check() {
    require(std::popcount(bits_ &
                          (raw(Offset) | raw(ConstOffset) | raw(ConstOffsets) | raw(Offsets))) <= 1,
            inst_, "takes only one of Offset, ConstOffset, ConstOffsets and Offsets");
    if (has(Bias)) check_bias();
    if (has(Lod)) check_lod();
    if (has(Grad)) check_gradients();
    if (has(ConstOffset)) check_offset(kInts.bits(32).constant());
    if (has(Offset)) check_variable_offset();
    if (has(ConstOffsets)) check_gather_offsets();
    if (has(Sample)) check_sample();
    if (has(MinLod)) check_min_lod();
    if (has(MakeTexelAvailable)) check_coherence("MakeTexelAvailable", Write);
    if (has(MakeTexelVisible)) check_coherence("MakeTexelVisible", Read);
    require(!has(SignExtend) || !has(ZeroExtend), inst_,
            "takes only one of SignExtend and ZeroExtend");
  }

 private:
  bool has(ImageOperandsMask bit) const { return has_any(bits_, bit); }
  Operand take() { return std::exchange(next_, next_.next()); }

  bool gathers_with_lod() const {
    return access_.is(Gather) && module_.has(Capability::ImageGatherBiasLodAMD);
  }

  void require_levels(const char* operand) const {
    require(image_.has_levels() && image_.multisampled == 0, inst_,
            "{} needs a 1D, 2D, 3D or Cube image that is not multisampled", operand);
  }

  void check_bias() {
    require(access_.is(ImplicitLod) || gathers_with_lod(), inst_,
            "Bias is for sampling with an implicit level of detail");
    expect(take(), kFloat32);
    require_levels("Bias");
  }

  void check_lod() {
    const bool is_float = access_.is(ExplicitLod) || gathers_with_lod();
    const bool is_storage = access_.is(Read, Write) &&
                            module_.has(Capability::ImageReadWriteLodAMD, Capability::ImageMipmap);
    require(is_float || is_storage || access_.is(Fetch), inst_,
            "Lod is for fetches, and for sampling with an explicit level of detail");
    require(!has(Grad), inst_, "takes only one of Lod and Grad");
    expect(take(), is_float ? kFloat32 : kInt32);
    require_levels("Lod");
  }

  void check_gradients() {
    require(access_.is(ExplicitLod), inst_,
            "Grad is for sampling with an explicit level of detail");
    const Pattern gradient = kFloats.bits(32).of(image_.plane_size());
    expect(take(), gradient);
    expect(take(), gradient);
  }

  void check_offset(Pattern offset) {
    require(image_.dim != Dim::Cube, inst_, "a Cube image takes no offset");
    require(!module_.is_opencl, inst_, "OpenCL has no texel offsets");
    expect(take(), offset.of(image_.plane_size()));
    require_extra(module_, !module_.is_vulkan || image_.sampled == 1, inst_,
                  "[Offset-04865] a storage image takes no offset");
  }

  void check_variable_offset() {
    check_offset(kInts.bits(32));
    const ValidateOptions& options = module_.options;
    require(
        !module_.is_vulkan || access_.is(Gather) || options.before_hlsl_legalization ||
            options.allow_offset_texture_operand,
        inst_,
        "[RuntimeSpirv-Offset-10213] without the maintenance8 feature, Offset is only for gathers");
  }

  void check_gather_offsets() {
    require(access_.is(Gather), inst_, "ConstOffsets is for gathers");
    require(image_.dim != Dim::Cube, inst_, "a Cube image takes no offset");
    const Operand offsets = take();
    require(offsets->is(Role::Constant) && offsets.type().length() == 4 &&
                offsets.type().element().is(kIntVector.bits(32).of(2)),
            offsets, "must be a constant array of four vectors of two 32-bit integers");
  }

  void check_sample() {
    require(access_.is(Fetch, Read, Write), inst_, "Sample is for fetches, reads and writes");
    require(image_.multisampled != 0, inst_, "Sample needs a multisampled image");
    expect(take(), kInt32);
  }

  void check_min_lod() {
    require(access_.is(ImplicitLod) || has(Grad), inst_,
            "MinLod needs an implicit level of detail, or Grad");
    expect(take(), kFloat32);
    require_levels("MinLod");
  }

  void check_coherence(const char* operand, TexelAccess::Kind kind) {
    require(access_.is(kind), inst_, "{} is for {}", operand, kind == Read ? "reads" : "writes");
    require(has(NonPrivateTexel), inst_, "{} needs NonPrivateTexel", operand);
    check_memory_scope(module_, take());
  }

  const Module& module_;
  const Inst& inst_;
  const Image& image_;
  TexelAccess access_;
  uint32_t bits_;
  Operand next_;
};

}  // namespace

void check_image_operands(const Module& module, Operand mask, const Image& image,
                          TexelAccess access) {
  const Inst& inst = *mask.user;
  const uint32_t bits = mask.literal();
  require(image.multisampled == 0 || has_any(bits, Sample), inst,
          "a multisampled image needs the Sample operand");
  require_extra(module, !access.is(ExplicitLod) || has_any(bits, Lod, Grad), inst,
                "needs the Lod or the Grad operand");
  if (module.is_vulkan)
    check_format_signedness(inst, image, bits & (raw(SignExtend) | raw(ZeroExtend)));
  if (bits != 0) ImageOperands(module, mask, image, access).check();
}

}  // namespace spur::val
