// Images whose texels are addressed one by one are memory, with four cells for each texel in
// whatever format. An image that was not provided is sampled by a stand-in.
#include "execute/image_access.hpp"
#include "execute/sampling.hpp"
#include "execute/side_effects.hpp"

namespace spur::execute {
namespace {

using Mask = ImageOperandsMask;

bool is_query(Op op) {
  return one_of(op, Op::ImageQuerySize, Op::ImageQuerySizeLod, Op::ImageQueryLevels,
                Op::ImageQuerySamples);
}

bool moves_texel(Op op) {
  return one_of(op, Op::ImageRead, Op::ImageWrite, Op::ImageFetch, Op::ImageSparseRead,
                Op::ImageSparseFetch);
}

// `type` is an image or a sampled image.
uint32_t axes_of(const binary::View& view, const Type& type) {
  const binary::InstView* image = view.definition(type.id);
  if (image->op() == Op::TypeSampledImage) image = view.definition(image->word(2));
  const auto dim = static_cast<Dim>(image->word(3));
  if (dim == Dim::Cube || image->word(5) != 0) unsupported("a bound image with layers or faces");
  return dim == Dim::k3D ? 3 : one_of(dim, Dim::k1D, Dim::Buffer) ? 1 : 2;
}

void answer_query(Operation operation, const BoundImage& image) {
  const Instruction& inst = operation.inst;
  if (one_of(inst.op, Op::ImageQueryLevels, Op::ImageQuerySamples)) {
    *operation.result() = {inst.op == Op::ImageQueryLevels ? image.levels : image.samples};
    return;
  }
  const uint32_t level =
      inst.op == Op::ImageQuerySizeLod
          ? (operation.cells(1)->is_defined() ? saturate(operation.cells(1)->bits) : UINT32_MAX)
          : 0;
  for (uint32_t axis = 0; axis < inst.type->cells; ++axis)
    operation.result()[axis] =
        level < image.levels ? Cell{image.size_at(level)[axis % 3]} : kUndefinedCell;
}

// A loop may run over the image, so most are small.
BoundImage drawn_shape(uint64_t seed, const Resource& image) {
  constexpr uint32_t kLargestSides[] = {3, 3, 40, 300};
  const uint64_t key = mix(mix(mix(seed, image.first), image.second), image.index);
  BoundImage shape{.levels = 32};
  for (uint32_t axis = 0; axis < 3; ++axis)
    shape.size[axis] = 1 + mix(key, axis) % kLargestSides[mix(seed, 60) % 4];
  return shape;
}

void write_texel(Operation operation, const BoundImage* image, Object& texels, uint64_t offset) {
  const Type& type = operation.type_of(2);
  const Cell* given = operation.cells(2);
  Texel texel = {};
  const uint32_t count = std::min(type.cells, 4U);
  for (uint32_t i = 0; i < count; ++i) texel[i] = given[i].bits;
  if (image && image->rounded) texel = image->rounded(texel);
  for (uint32_t i = 0; i < count; ++i)
    texels.store(offset + i * kCellBytes, type.scalar, {texel[i], given[i].flaws},
                 operation.inst.index);
}

}  // namespace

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

// Null for an image that is drawn.
const BoundImage* SideEffects::bound_image(ResourceId texels) const {
  const auto found = launch_.images.find(texels);
  if (found != launch_.images.end()) return found->second;
  if (memory_.host().inputs().needs_bindings) unsupported("no image is bound to its descriptor");
  return nullptr;
}

// Nothing for a texel outside a bound image.
std::optional<uint64_t> SideEffects::texel_at(const BoundImage* image, Operation operation) const {
  const ImageAccess access(operation);
  const auto number = [&](size_t at) { return at != 0 ? operation.cells(at)->bits : 0; };
  const Type& type = operation.type_of(1);
  Coordinates at = {};
  for (uint32_t axis = 0; axis < std::min(type.cells, 3U); ++axis) {
    const Cell cell = operation.cells(1)[axis];
    if (!cell.is_defined() && launch_.is_exacting) undefined_behaviour("a coordinate is undefined");
    at[axis] = (cell.bits + access.offset(axis)) & low_bits(type.scalar.width);
  }
  const uint64_t sample =
      number(operation.inst.op == Op::ImageTexelPointer ? 2 : access.find(Mask::Sample));
  if (!image) return texel_offset(at[0], at[1], at[2], sample);
  const std::optional<uint64_t> index =
      texel_index(*image, number(access.find(Mask::Lod)), at, sample);
  return index ? std::optional(*index * kTexelBytes) : std::nullopt;
}

void SideEffects::point_to_texel(Invocation& invocation, Operation operation) {
  Cell handle;
  memory_.load(invocation, operation.inst, 0, *operation.type_of(0).element, &handle);
  const ResourceId texels = texels_of(handle);
  const std::optional<uint64_t> offset = texel_at(bound_image(texels), operation);
  *operation.result() =
      offset ? memory_.address(kHost, texels, *offset) : Cell{.flaws = kOutOfBounds};
}

// Outside the image, a read gives zeros and a write does nothing.
void SideEffects::move_texel(Invocation& invocation, Operation operation, ResourceId texels) {
  const BoundImage* image = bound_image(texels);
  const std::optional<uint64_t> offset = texel_at(image, operation);
  Object& object = memory_.host()[texels];
  if (operation.inst.op == Op::ImageWrite) {
    if (offset && !invocation.is_helper) write_texel(operation, image, object, *offset);
    return;
  }
  const ImageAccess access(operation);
  const Type& type = access.texel_type();
  Cell* const out = access.resident_result();
  for (uint32_t i = 0; i < type.cells; ++i)
    out[i] = offset ? object.load(*offset + i * kCellBytes, type.scalar) : Cell();
}

bool SideEffects::run_image(Invocation& invocation, Operation operation) {
  const Op op = operation.inst.op;
  if (op == Op::ImageTexelPointer) {
    point_to_texel(invocation, operation);
    return true;
  }
  if (!is_query(op) && !moves_texel(op) && !is_sampling(op)) return false;
  const bool is_memory =
      one_of(op, Op::ImageRead, Op::ImageWrite) && !operation.type_of(1).scalar.is_float();
  const bool asks_size = one_of(op, Op::ImageQuerySize, Op::ImageQuerySizeLod);
  if (!is_memory && !asks_size && launch_.images.empty() && launch_.stand_ins != StandIns::None)
    return false;
  const Cell handle = *operation.cells(0);
  if (asks_size && !handle.is_defined()) return false;
  const ResourceId texels = texels_of(handle);
  const BoundImage* image = bound_image(texels);
  if (!image) {
    if (is_memory) move_texel(invocation, operation, texels);
    if (asks_size)
      answer_query(operation, drawn_shape(memory_.host().inputs().generator().seed(),
                                          memory_.resources()[texels]));
    return is_memory || asks_size;
  }
  const uint32_t axes = axes_of(program_.declarations.view(), operation.type_of(0));
  if (is_query(op)) {
    answer_query(operation, *image);
  } else if (ImageAccess(operation).texel_type().scalar.width < 32) {
    unsupported("texels of 16-bit types in a bound image");
  } else if (moves_texel(op)) {
    move_texel(invocation, operation, texels);
  } else {
    const auto sampler = launch_.samplers.find(static_cast<ResourceId>(handle.bits >> 32));
    if (sampler == launch_.samplers.end()) unsupported("no sampler is bound to its descriptor");
    sample(operation, axes, *image, memory_.host()[texels], sampler->second);
  }
  return true;
}

}  // namespace spur::execute
