// Arm's tensors, and NVIDIA's tensor layouts and views.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum Op;

constexpr uint32_t kMaxDimensions = 5;
constexpr Pattern kLayout = declared_by(TypeTensorLayoutNV);
constexpr Pattern kView = declared_by(TypeTensorViewNV);

void check_tensor_type(const Type& type) {
  const auto [element, rank, shape] = type.operands<3>();
  expect_type(element, kScalar);
  expect(rank, kInt.constant());
  require(rank->integer() != 0, rank, "cannot be 0");
  if (!shape) return;
  require(shape->is(Role::Constant) && shape.type().is(TypeArray) &&
              shape.type().element().is(kInt) &&
              !known_to_differ(shape.type().length(), rank->integer()),
          shape, "must be a constant array with an integer for each dimension");
  for (const Inst* extent : shape->links_from(3))
    require(extent->integer() != 0, shape, "cannot have an extent of 0");
}

std::optional<uint64_t> rank_of(Operand tensor) {
  require(tensor.type().is(TypeTensorARM) && tensor.type().link(3), tensor,
          "must be a tensor with a rank");
  return tensor.type().link(3).integer();
}

void check_tensor_access(const Inst& inst) {
  using enum TensorOperandsMask;
  const bool reads = inst.is(TensorReadARM);
  const auto [tensor, coordinates] = inst.operands<2>();
  const Operand data = reads ? inst.result() : inst.operand(2);
  const Operand mask = inst.operand(reads ? 2 : 3);
  const std::optional<uint64_t> rank = rank_of(tensor);
  const Type& element = tensor.type().element();
  require(data.type().without_array() == element, data, "must be {}, or an array of it", element);
  require(coordinates.type().is(TypeArray) && coordinates.type().element().is(kInt) &&
              !known_to_differ(coordinates.type().length(), rank),
          coordinates, "must be an array with an integer for each dimension");

  const uint32_t bits = mask.literal();
  require(reads || !has_any(bits, OutOfBoundsValueARM, MakeElementVisibleARM), inst,
          "OutOfBoundsValueARM and MakeElementVisibleARM are for reads");
  require(!reads || !has_any(bits, MakeElementAvailableARM), inst,
          "MakeElementAvailableARM is for writes");
  require(!has_any(bits, MakeElementAvailableARM, MakeElementVisibleARM) ||
              has_any(bits, NonPrivateElementARM),
          inst, "making an element available or visible needs NonPrivateElementARM");
  if (has_any(bits, OutOfBoundsValueARM)) expect(mask.next(), element);
}

void check_tensor_size(const Inst& inst) {
  const auto [tensor, dimension] = inst.operands<2>();
  signature(inst, kInt, {kAnyType, kInt.constant()});
  const std::optional<uint64_t> rank = rank_of(tensor);
  require(!rank || dimension->integer().value_or(0) < *rank, dimension,
          "must be less than the tensor's rank");
}

void check_addressing_type(const Type& type) {
  const auto [dimensions, second, permutation] = type.operands<3>();
  expect(dimensions, kInt32.constant());
  const std::optional<uint64_t> count = dimensions->integer();
  require(!count || (*count >= 1 && *count <= kMaxDimensions), dimensions, "must be from 1 to {}",
          kMaxDimensions);
  if (type.is(TypeTensorLayoutNV)) {
    expect(second, kInt32.constant());
    return require(second->integer().value_or(0) <= raw(TensorClampMode::RepeatMirrored), second,
                   "is not a clamp mode");
  }
  expect(second, kBool.constant());
  require(!known_to_differ(count, permutation.remaining()), type,
          "needs a permutation value for each dimension");
  uint32_t seen = 0;
  for (Operand place = permutation; place; place = place.next()) {
    expect(place, kInt32.constant());
    const std::optional<uint64_t> value = place->integer();
    if (!value) continue;
    require(*value < count.value_or(kMaxDimensions) && (seen >> *value & 1) == 0, place,
            "does not fit a permutation");
    seen |= 1U << *value;
  }
}

void check_setter(const Inst& inst, Pattern object, uint32_t per_dimension, uint32_t fixed = 0) {
  signature(inst, object, {kSame});
  expect_rest(inst.operand(1), kInt32);
  if (const std::optional<uint64_t> dimensions = inst.type().link(2).integer()) {
    const uint64_t needed = *dimensions * per_dimension + fixed;
    require(inst.operand(1).remaining() == needed, inst, "needs {} values", needed);
  }
}

}  // namespace

void check_tensor(const Module& module, const Inst& inst) {
  switch (inst.op) {
    case TypeTensorARM: return check_tensor_type(inst);
    case TensorReadARM:
    case TensorWriteARM: return check_tensor_access(inst);
    case TensorQuerySizeARM: return check_tensor_size(inst);
    case TypeTensorLayoutNV:
    case TypeTensorViewNV: return check_addressing_type(inst);
    case CreateTensorLayoutNV: return expect(inst.result(), kLayout);
    case CreateTensorViewNV: return expect(inst.result(), kView);
    case TensorLayoutSetBlockSizeNV:
    case TensorLayoutSetDimensionNV:
    case TensorLayoutSetStrideNV: return check_setter(inst, kLayout, 1);
    case TensorLayoutSliceNV: return check_setter(inst, kLayout, 2);
    case TensorLayoutSetClampValueNV: return check_setter(inst, kLayout, 0, 1);
    case TensorViewSetDimensionNV:
    case TensorViewSetStrideNV: return check_setter(inst, kView, 1);
    case TensorViewSetClipNV: return check_setter(inst, kView, 0, 4);
    default: return check_graph_declaration(module, inst);
  }
}

}  // namespace spur::val
