// Images whose texels are addressed one by one are memory, with four cells for each texel in
// whatever format. An image that was not provided is sampled by a stand-in.
#include "execute/sampling.hpp"
#include "execute/side_effects.hpp"

namespace spur::execute {

ResourceId SideEffects::texels_of(Cell handle) {
  if (!handle.is_defined()) undefined_behaviour("the image is undefined");
  Resources& resources = memory_.resources();
  const auto id = static_cast<uint32_t>(handle.bits);
  // A handle from a heap, or a kernel's parameter, is just a number.
  Resource image = id < resources.size() && resources[id].kind == Resource::Kind::Descriptor
                       ? resources[id]
                       : Resource{.first = UINT32_MAX, .second = id};
  image.kind = Resource::Kind::Texels;
  return resources.id_of(image);
}

// Nothing for a texel outside an image of known size. `sample` is the operand that holds it, or 0.
std::optional<uint64_t> SideEffects::texel_at(ResourceId texels, Operation operation,
                                              size_t sample) const {
  uint64_t coordinates[3] = {};
  const auto size = launch_.image_sizes.find(texels);
  for (uint32_t axis = 0; axis < std::min(operation.type_of(1).cells, 3U); ++axis) {
    const Cell cell = operation.cells(1)[axis];
    if (!cell.is_defined() && launch_.is_exacting) undefined_behaviour("a coordinate is undefined");
    if (size != launch_.image_sizes.end() && cell.bits >= size->second[axis]) return std::nullopt;
    coordinates[axis] = cell.bits;
  }
  return texel_offset(coordinates[0], coordinates[1], coordinates[2],
                      sample != 0 ? operation.cells(sample)->bits : 0);
}

bool SideEffects::run_sample(Operation operation) {
  const Cell handle = *operation.cells(0);
  const auto sampler = launch_.samplers.find(static_cast<ResourceId>(handle.bits >> 32));
  if (sampler == launch_.samplers.end() ||
      operation.inst.literals[0] != raw(ImageOperandsMask::Lod))
    return false;
  const ResourceId texels = texels_of(handle);
  const auto size = launch_.image_sizes.find(texels);
  if (size == launch_.image_sizes.end()) return false;
  sample(operation, memory_.host()[texels], size->second, sampler->second);
  return true;
}

bool SideEffects::run_image(Invocation& invocation, Operation operation) {
  const Instruction& inst = operation.inst;
  if (inst.op == Op::ImageSampleExplicitLod) return run_sample(operation);
  if (inst.op == Op::ImageTexelPointer) {
    Cell handle;
    memory_.load(invocation, inst, 0, *operation.type_of(0).element, &handle);
    const ResourceId texels = texels_of(handle);
    const std::optional<uint64_t> offset = texel_at(texels, operation, 2);
    *operation.result() =
        offset ? memory_.address(kHost, texels, *offset) : Cell{.flaws = kOutOfBounds};
    return true;
  }
  const bool asks_size = one_of(inst.op, Op::ImageQuerySize, Op::ImageQuerySizeLod);
  if (!asks_size && !one_of(inst.op, Op::ImageRead, Op::ImageWrite, Op::ImageFetch)) return false;
  const ResourceId texels = texels_of(*operation.cells(0));
  const auto size = launch_.image_sizes.find(texels);
  if (size == launch_.image_sizes.end()) {
    if (memory_.host().inputs().needs_bindings) unsupported("no image is bound to its descriptor");
    if (asks_size || inst.op == Op::ImageFetch || operation.type_of(1).scalar.is_float())
      return false;
  } else if (asks_size) {
    for (uint32_t axis = 0; axis < inst.type->cells; ++axis)
      operation.result()[axis] = {size->second[axis % 3]};
    return true;
  }

  // An offset is left to a stand-in.
  if (!inst.literals.empty() &&
      has_any(inst.literals[0], ImageOperandsMask::ConstOffset, ImageOperandsMask::Offset))
    return false;
  const bool writes = inst.op == Op::ImageWrite;
  const bool names_sample =
      !inst.literals.empty() && has_any(inst.literals[0], ImageOperandsMask::Sample);
  const std::optional<uint64_t> offset = texel_at(texels, operation,
                                                  !names_sample ? 0
                                                  : writes      ? 3
                                                                : 2);
  const Type& type = writes ? operation.type_of(2) : *inst.type;
  Object& object = memory_.host()[texels];
  for (uint32_t i = 0; i < type.cells; ++i) {
    if (!writes) {
      operation.result()[i] = offset ? object.load(*offset + i * kCellBytes, type.scalar) : Cell();
    } else if (offset && !invocation.is_helper) {
      object.store(*offset + i * kCellBytes, type.scalar, operation.cells(2)[i], inst.index);
    }
  }
  return true;
}

}  // namespace spur::execute
