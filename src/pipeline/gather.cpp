#include "pipeline/gather.hpp"

#include <algorithm>

#include "edit/values.hpp"
#include "pipeline/interface.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

// Whether the lanes begin with all those of `value`, in their order.
bool begins_with(std::span<const Origin> lanes, Inst value) {
  const uint32_t count = value.type().lanes();
  for (uint32_t i = 0; i < count; ++i) {
    if (i == lanes.size() || (lanes[i].value && (lanes[i].value != value || lanes[i].cell != i)))
      return false;
  }
  return true;
}

}  // namespace

Inst Gatherer::make(Op op, Type type, Operands operands) const {
  const Inst made = place_.make(op, type, operands);
  if (model_) copy_value_decorations(model_, made);
  return made;
}

Inst Gatherer::gather(Type type, std::span<const Origin> origins) const {
  Vec<Origin> lanes;
  Vec<Inst> values;
  for (const Origin origin : origins) {
    const Origin lane = origin.value ? in_vector(origin) : origin;
    lanes.push_back(lane);
    if (lane.value && !values.contains(lane.value)) values.push_back(lane.value);
  }
  if (values.empty()) return place_.module().zero(type);
  if (values[0].type() == type && begins_with(lanes, values[0])) return values[0];
  const auto is_vector = [](Inst value) { return value.type().is_vector(); };
  return type.is_vector() && values.size() <= 2 && std::ranges::all_of(values, is_vector)
             ? shuffle(type, values, lanes)
             : construct(type, lanes);
}

// Takes its vector or its scalar out of a matrix or an aggregate.
Origin Gatherer::in_vector(Origin origin) const {
  for (Type type = origin.value.type(); !type.lane_type().is_scalar(); type = origin.value.type()) {
    uint32_t index = 0;
    while (origin.cell >= known_cell_count(type.element(index)))
      origin.cell -= known_cell_count(type.element(index++));
    origin.value = make(Op::CompositeExtract, type.element(index), {origin.value, literal(index)});
  }
  return origin;
}

Inst Gatherer::shuffle(Type type, std::span<const Inst> vectors,
                       std::span<const Origin> lanes) const {
  const uint32_t count = vectors[0].type().lanes();
  OperandList operands = {vectors.front(), vectors.back()};
  for (uint32_t i = 0; i < lanes.size(); ++i) {
    const auto [value, cell] = lanes[i];
    operands.push_back(
        literal(!value ? std::min(i, count - 1) : (value == vectors[0] ? 0 : count) + cell));
  }
  return make(Op::VectorShuffle, type, operands);
}

Inst Gatherer::construct(Type type, std::span<const Origin> lanes) const {
  OperandList parts;
  Inst part;
  for (; !lanes.empty(); lanes = lanes.subspan(part.type().lanes())) {
    const auto [value, cell] = lanes[0];
    part = !value ? place_.module().zero(type.lane_type())
           : begins_with(lanes, value)
               ? value
               : make(Op::CompositeExtract, type.lane_type(), {value, literal(cell)});
    parts.push_back(part);
  }
  return parts.size() == 1 ? part : make(Op::CompositeConstruct, type, parts);
}

}  // namespace spur::pipeline
