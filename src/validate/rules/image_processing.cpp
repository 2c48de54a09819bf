// Qualcomm's image processing: its instructions need decorated textures, which no others may use.
#include "validate/opcodes.hpp"
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum Decoration;

// Whether the image (0) or the sampler (1) of a sampled image was loaded from a variable with one
// of the decorations. For an element of an array, glslang decorates the access chain instead.
template <typename... Kinds>
bool source_has(const Module& module, const Inst& value, uint32_t part, Kinds... any) {
  const Inst& load = value.is(Op::SampledImage) ? *value.operand(part) : value;
  if (!load.is(Op::Load)) return false;
  const Inst& pointer = *load.operand(0);
  return pointer.has(any...) || module.root_of(pointer).has(any...);
}

void require_decorated(const Module& module, Operand operand, uint32_t part,
                       Decoration decoration) {
  require(source_has(module, *operand, part, decoration), operand,
          "must be loaded from a variable decorated with {}", decoration);
}

void require_undecorated(const Module& module, Operand image) {
  const Inst& load = image->is(Op::SampledImage) ? *image->operand(0) : *image;
  module.check_extra_if(!load.link(3).is_variable(), [&] {
    require(!source_has(module, *image, 0, WeightTextureQCOM, BlockMatchTextureQCOM) &&
                !source_has(module, *image, 1, BlockMatchSamplerQCOM),
            image, "is decorated for image processing, so only those instructions can use it");
  });
}

void check_processing(const Module& module, const Inst& inst) {
  const auto [target, coordinates, reference] = inst.operands<3>();
  switch (inst.op) {
    case Op::ImageBoxFilterQCOM: return;
    case Op::ImageSampleWeightedQCOM:
      return require_decorated(module, reference, 0, WeightTextureQCOM);
    case Op::ImageBlockMatchWindowSSDQCOM:
    case Op::ImageBlockMatchWindowSADQCOM:
      for (const Operand image : {target, reference})
        require_decorated(module, image, 1, BlockMatchSamplerQCOM);
      [[fallthrough]];
    case Op::ImageBlockMatchSSDQCOM:
    case Op::ImageBlockMatchSADQCOM:
    case Op::ImageBlockMatchGatherSSDQCOM:
    case Op::ImageBlockMatchGatherSADQCOM:
      for (const Operand image : {target, reference})
        require_decorated(module, image, 0, BlockMatchTextureQCOM);
      return;
    case Op::SampledImage: return;
    default: return require_undecorated(module, target);
  }
}

}  // namespace

void check_processing_textures(Module& module) {
  if (!module.has(Extension::SPV_QCOM_image_processing) &&
      !module.has(Extension::SPV_QCOM_image_processing2))
    return;
  for (const Inst& inst : module.insts) {
    if (class_of(inst.op) == OpClass::Image)
      module.attempt([&] { check_processing(module, inst); });
  }
}

}  // namespace spur::val
