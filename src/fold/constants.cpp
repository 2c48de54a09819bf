#include "fold/constants.hpp"

#include <algorithm>

namespace spur::fold {
namespace {

using namespace ir;

uint32_t width_of(Type scalar) {
  if (scalar.is_bool()) return 1;
  const bool is_known = scalar.is_int()
                            ? scalar.width() <= 64
                            : scalar.is_ieee_float() && FloatFormat::exists(scalar.width());
  return is_known ? scalar.width() : 0;
}

bool is_pair(Type type) {
  return type.is_struct() && type.element_count() == 2 && type.element(0) == type.element(1);
}

// The next two recurse from a matrix to its columns and their lanes, and no deeper.
bool read_lanes(Inst value, std::span<uint64_t> lanes) {
  if (!value.is_constant()) return false;
  if (value.is(Op::ConstantNull)) {
    std::ranges::fill(lanes, 0);
    return true;
  }
  if (value.type().is_scalar()) {
    lanes[0] = Constant(value).bits();
    return true;
  }
  const uint32_t count = value.type().element_count();
  const size_t stride = lanes.size() / count;
  for (uint32_t i = 0; i < count; ++i) {
    const Inst element = Constant(value).element(i);
    if (!element || element.type() != value.type().element(i) ||
        !read_lanes(element, lanes.subspan(i * stride, stride)))
      return false;
  }
  return true;
}

Inst write_lanes(Type type, const uint64_t*& lanes) {
  if (type.is_scalar()) return type.module().constant(type, *lanes++);
  OperandList elements;
  for (uint32_t i = 0, count = type.element_count(); i < count; ++i) {
    const bool is_repeated = i != 0 && type.is_vector() && lanes[0] == lanes[-1];
    elements.push_back(is_repeated ? elements.back() : write_lanes(type.element(i), lanes));
    lanes += is_repeated ? 1 : 0;
  }
  return type.module().composite_constant(type, elements);
}

}  // namespace

std::optional<Shape> shape_of(Type type) {
  if (const uint32_t width = width_of(type)) return Shape{width};
  const bool has_columns = type.is_matrix() || is_pair(type);
  const Type column = has_columns ? type.element(0) : type;
  const Shape shape{width_of(column.lane_type()), column.lanes(),
                    has_columns ? type.element_count() : 1};
  const uint64_t count = uint64_t{shape.rows} * shape.columns;
  if (shape.width == 0 || count == 0 || count > kMaxLanes) return std::nullopt;
  return shape;
}

bool read_numbers(Inst value, Numbers& numbers) {
  const std::optional<Shape> shape = shape_of(value.type());
  if (!shape) return false;
  static_cast<Shape&>(numbers) = *shape;
  return read_lanes(value, {numbers.lanes, shape->count()});
}

std::optional<uint64_t> splat_bits(Inst value) {
  if (!value.is_constant() || !value.type().lane_type().is_scalar()) return std::nullopt;
  if (!value.is(Op::ConstantComposite, Op::ConstantCompositeReplicateEXT))
    return Constant(value).bits();
  std::optional<uint64_t> bits;
  for (uint32_t i = 0; i < value.operand_count(); ++i) {
    const auto lane = value.operand(i).as<Constant>();
    if (!lane || (bits && *bits != lane.bits())) return std::nullopt;
    bits = lane.bits();
  }
  return bits;
}

Inst make_constant(Type type, const Numbers& numbers) {
  if (!has_constants(type) || shape_of(type) != Shape(numbers)) return {};
  const uint64_t* lanes = numbers.lanes;
  return write_lanes(type, lanes);
}

}  // namespace spur::fold
