#include "pipeline/transplant.hpp"

#include "analysis/legality.hpp"
#include "edit/values.hpp"
#include "fold/freedoms.hpp"
#include "pipeline/expression.hpp"
#include "pipeline/interface.hpp"
#include "semantics/storage.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

// A later stage runs far more often, so it is given little. This counts constants and loads too.
constexpr uint32_t kMostCheapParts = 12;

Type scalar_of(Type type) { return (type.is_matrix() ? type.element(0) : type).lane_type(); }

// What needs no capability.
bool is_basic(Type type) {
  const Type scalar = scalar_of(type);
  return type && type.lanes() <= 4 &&
         (scalar.is_bool() ||
          ((scalar.is_int() || scalar.is_ieee_float()) && scalar.width() == 32));
}

// In every version of SPIR-V, with no capability but Shader.
bool is_basic(Inst inst) {
  if (const auto select = inst.as<Select>())
    return !inst.type().is_matrix() && select.condition().type().lanes() == inst.type().lanes();
  return is_glsl(inst.op()) || raw(inst.op()) <= raw(Op::BitCount);
}

bool only_moves_numbers(Inst inst) {
  return inst.is(Op::CompositeConstruct, Op::CompositeExtract, Op::CompositeInsert,
                 Op::VectorShuffle, Op::CopyObject, Op::Select);
}

bool is_loose(Module& module, bool strict) {
  using enum fold::Freedom;
  const fold::FloatPolicy policy(module, strict);
  // The policy is asked about values, so it needs one.
  const Inst number = module.undef(module.float_type(32));
  const FloatMode mode = policy.mode_of(number);
  return policy.grants(number, NoNaN | NoInf | NoSignedZero | Contract | Reassociate | NoFlush) &&
         mode.rounding == Rounding::NearestEven && !mode.keeps_denormals;
}

Block dominator_of_returns(Function function) {
  const Cfg& cfg = Cfg::of(function);
  Block common;
  for (const Block block : cfg.dominator_order()) {
    if (!block.terminator().is_return()) continue;
    if (!common) common = block;
    while (!cfg.dominates(common, block)) common = cfg.immediate_dominator(common);
  }
  return common ? common : function.entry();
}

}  // namespace

Transplanter::Transplanter(EntryPoint from, EntryPoint to, bool strict_float)
    : target_(to.module()),
      uniforms_(to),
      has_loose_floats_(is_loose(from.module(), strict_float) && is_loose(target_, strict_float)),
      last_common_block_(dominator_of_returns(from.function())) {}

bool Transplanter::always_runs(Inst inst) const {
  const Function function = last_common_block_.function();
  return inst.block().function() == function &&
         Cfg::of(function).dominates(inst.block(), last_common_block_);
}

bool Transplanter::is_shared(Inst value) const {
  if (!is_basic(value.type()) || value.is_decorated_beyond_precision()) return false;
  if (value.is_constant() || value.is_undef()) return true;
  const std::optional<UniformRead> read = uniform_read_of(value);
  // A condition may be all that keeps a load inside its buffer.
  return read && (is_always_readable(read->variable.storage()) || always_runs(value)) &&
         uniforms_.find(*read);
}

bool Transplanter::can_repeat_operation(Inst inst) const {
  if (!is_basic(inst.type()) || !is_basic(inst) || inst.is_decorated_beyond_precision() ||
      !takes_any_operands(inst))
    return false;
  bool takes_basic_types = true;
  bool has_floats = scalar_of(inst.type()).is_float();
  inst.for_each_id([&](Inst operand) {
    takes_basic_types &= is_basic(operand.type());
    has_floats |= scalar_of(operand.type()).is_float();
  });
  return takes_basic_types && (has_loose_floats_ || !has_floats || only_moves_numbers(inst));
}

bool Transplanter::is_cheap_to_repeat(Inst value) const {
  return consists_of(
      value, kMostCheapParts, [&](Inst part) { return is_shared(part); },
      [&](Inst part) {
        return can_repeat_operation(part) && !effects(part.op()).has(Effect::Costly);
      });
}

Type Transplanter::counterpart_of(Type type) const {
  if (type.is_scalar())
    return type.is_bool() ? target_.bool_type() : NumberKind::of(type).type_in(target_);
  return Type(target_.intern(type.op(), {},
                             {counterpart_of(type.element(0)), literal(type.element_count())}));
}

Inst Transplanter::repeat_constant(Inst value) const {
  const Type type = counterpart_of(value.type());
  if (value.is_undef()) return target_.zero(type);
  const Constant constant(value);
  if (type.is_bool()) return target_.bool_constant(constant.bits() != 0);
  if (type.is_scalar()) return target_.constant(type, constant.bits());
  OperandList elements;
  for (uint32_t i = 0; i < type.element_count(); ++i)
    elements.push_back(repeat_constant(constant.element(i)));
  return target_.composite_constant(type, elements);
}

Inst Transplanter::repeat(Inst value, const Builder& place, Copies& copies) const {
  if (const auto known = copies.find(value.handle()); known != copies.end()) return known->second;
  if (value.is_constant() || value.is_undef()) return repeat_constant(value);
  const Type type = counterpart_of(value.type());
  OperandList operands;
  if (value.is(Op::Load)) {
    const UniformRead read = uniforms_.find(uniform_read_of(value).value()).value();
    OperandList indexes;
    for (const uint32_t index : read.indexes) indexes.push_back(target_.uint_constant(index));
    operands.push_back(place.access_chain(type, read.variable, indexes));
  } else {
    for (uint32_t i = 0; i < value.operand_count(); ++i)
      operands.push_back(value.is_id(i) ? repeat(value.operand(i), place, copies)
                                        : value.raw_operand(i));
  }
  const Inst copy = place.make(value.op(), type, operands);
  copy_value_decorations(value, copy);
  return copies[value.handle()] = copy;
}

}  // namespace spur::pipeline
