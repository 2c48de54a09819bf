#include "edit/layout_conversion.hpp"

namespace spur::ir {
namespace {

constexpr uint32_t kMaxDepth = 255;
constexpr uint32_t kMaxElements = 1 << 15;

bool match(Type from, Type to, uint32_t depth, uint32_t& elements) {
  if (from == to) return true;
  const uint32_t count = from.element_count();
  if (from.op() != to.op() || !from.is(Op::TypeStruct, Op::TypeArray) ||
      count != to.element_count() || (count == 0 && from.is_array()) || depth == kMaxDepth ||
      count > kMaxElements - elements)
    return false;
  elements += count;
  for (uint32_t i = 0; i < count; ++i) {
    if (!match(from.element(i), to.element(i), depth + 1, elements)) return false;
  }
  return true;
}

}  // namespace

bool can_convert_layout(Type from, Type to) {
  uint32_t elements = 0;
  return match(from, to, 0, elements);
}

Inst convert_layout(Inst value, Type to, const Builder& builder) {
  if (value.type() == to) return value;
  if (builder.module().features.is_at_least(4)) return builder.make(Op::CopyLogical, to, {value});
  OperandList elements;
  for (uint32_t i = 0; i < to.element_count(); ++i)
    elements.push_back(convert_layout(builder.extract(value, i), to.element(i), builder));
  return builder.make(Op::CompositeConstruct, to, elements);
}

}  // namespace spur::ir
