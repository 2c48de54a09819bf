// Instructions whose operands are all constants.
#include "fold/constants.hpp"

namespace spur::fold {
namespace {

using namespace ir;
using Arguments = std::span<const Inst>;

Inst element_of(Inst composite, uint32_t index) {
  if (composite.is_constant()) return Constant(composite).element(index);
  const Type type = composite.is_undef() ? composite.type().element(index) : Type();
  return type && has_constants(type) ? type.module().undef(type) : Inst();
}

// Null unless every element is a constant.
Inst composite_of(Type type, const Vec<Inst>& elements) {
  if (elements.size() != type.element_count()) return {};
  OperandList operands;
  for (const Inst element : elements) {
    if (!element.is_constant()) return {};
    operands.push_back(element);
  }
  return type.module().composite_constant(type, operands);
}

void append_elements(Vec<Inst>& list, Inst composite) {
  const uint32_t count = composite.type().element_count();
  if (count > kMaxElements) return;
  for (uint32_t i = 0; i < count; ++i) list.push_back(element_of(composite, i));
}

Inst construct(Type type, Arguments parts) {
  if (type.is(Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV))
    return parts[0].is_constant() ? type.module().composite_constant(type, {parts[0]}) : Inst();
  Vec<Inst> elements;
  for (const Inst part : parts) {
    if (type.is_vector() && part.type().has_unknown_lanes()) return {};
    if (type.is_vector() && part.type().is_vector()) {
      append_elements(elements, part);
    } else {
      elements.push_back(part);
    }
  }
  return composite_of(type, elements);
}

Inst extract(Extract inst, Inst composite) {
  for (uint32_t level = 0; composite && level < inst.index_count(); ++level)
    composite = element_of(composite, inst.index(level));
  return composite;
}

Inst with_element(Inst composite, uint32_t index, Inst element) {
  Vec<Inst> elements;
  append_elements(elements, composite);
  if (index >= elements.size()) return {};
  elements[index] = element;
  return composite_of(composite.type(), elements);
}

Inst insert(Insert inst, Inst object, Inst composite) {
  Vec<Inst> holders;
  for (uint32_t level = 0; level < inst.index_count(); ++level) {
    if (!composite.is_constant()) return {};
    holders.push_back(composite);
    composite = element_of(composite, inst.index(level));
  }
  while (object && !holders.empty()) {
    const Inst holder = holders.pop();
    object = with_element(holder, inst.index(holders.size()), object);
  }
  return object;
}

Inst shuffle(Shuffle inst, Inst first, Inst second) {
  const uint32_t first_lanes = first.type().element_count();
  if (first_lanes == 0) return {};
  Vec<Inst> elements;
  for (uint32_t lane = 0; lane < inst.lane_count(); ++lane) {
    const uint32_t selector = inst.selector(lane);
    if (selector == Shuffle::kUndefinedLane) return {};
    elements.push_back(selector < first_lanes ? element_of(first, selector)
                                              : element_of(second, selector - first_lanes));
  }
  return composite_of(inst.type(), elements);
}

// The evaluator knows neither saturation nor a conversion to integer that does not truncate.
bool has_unusual_conversion(Inst inst) {
  return inst.has(Trait::OtherDecoration) && (inst.decoration(Decoration::SaturatedConversion) ||
                                              (inst.is(Op::ConvertFToS, Op::ConvertFToU) &&
                                               inst.decoration(Decoration::FPRoundingMode)));
}

Inst compute(Inst inst, Arguments arguments, const FloatPolicy& policy) {
  const std::optional<Shape> shape = shape_of(inst.type());
  if (!shape || arguments.size() > kMaxOperands || has_unusual_conversion(inst)) return {};
  Numbers operands[kMaxOperands];
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!read_numbers(arguments[i], operands[i])) return {};
  }
  const Outcome<Numbers> result =
      evaluate(inst.op(), *shape, {operands, arguments.size()}, policy.mode_of(inst));
  return result ? make_constant(inst.type(), *result) : Inst();
}

Inst evaluate_any(Inst inst, Arguments arguments, const FloatPolicy& policy) {
  switch (inst.op()) {
    case Op::CopyObject: return arguments[0];
    case Op::CompositeConstruct: return construct(inst.type(), arguments);
    case Op::CompositeExtract: return extract(Extract(inst), arguments[0]);
    case Op::CompositeInsert: return insert(Insert(inst), arguments[0], arguments[1]);
    case Op::VectorShuffle: return shuffle(Shuffle(inst), arguments[0], arguments[1]);
    case Op::VectorExtractDynamic: {
      const std::optional<uint32_t> index = index_value(arguments[1]);
      const bool is_inside = index && *index < arguments[0].type().element_count();
      return is_inside ? element_of(arguments[0], *index) : Inst();
    }
    case Op::VectorInsertDynamic: {
      const std::optional<uint32_t> index = index_value(arguments[2]);
      return index ? with_element(arguments[0], *index, arguments[1]) : Inst();
    }
    case Op::Select:
      if (const auto condition = splat_bits(arguments[0])) return arguments[*condition ? 1 : 2];
      return compute(inst, arguments, policy);
    default: return compute(inst, arguments, policy);
  }
}

}  // namespace

Inst evaluate_constant(Inst inst, Arguments arguments, const FloatPolicy& policy) {
  const Type type = inst.type();
  if (!type || !has_constants(type) || arguments.empty() || !effects(inst.op()).is_pure())
    return {};
  const Inst result = evaluate_any(inst, arguments, policy);
  return result.is_constant() && result.type() == type ? result : Inst();
}

}  // namespace spur::fold
