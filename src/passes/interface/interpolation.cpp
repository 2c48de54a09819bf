#include "passes/interface/interpolation.hpp"

#include "analysis/call_graph.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"
#include "semantics/obligations.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Interpolation works lane by lane, so whatever only picks or arranges lanes of inputs can be
// applied afterwards instead.
class Interpolator {
 public:
  explicit Interpolator(Inst original) : original_(original), builder_(Builder::before(original)) {}

  // Null if some lane of `value` comes from no input.
  Inst interpolate(Inst value) {
    if (value.is_constant() || value.is_undef()) return value;
    if (steps_left_ == 0 || !value.type().lane_type().is_float()) return {};
    --steps_left_;
    if (const Inst input = pointer_behind(value, StorageClass::Input, builder_)) {
      OperandList arguments = original_.raw_operands();
      arguments[0] = input;
      return made(builder_.make(original_.op(), value.type(), arguments));
    }
    if (!value.is(Op::VectorShuffle, Op::CompositeConstruct, Op::CompositeExtract,
                  Op::CompositeInsert, Op::VectorExtractDynamic, Op::Select))
      return {};
    OperandList operands = value.raw_operands();
    Inst previous;
    Inst result;
    for (Operand& operand : operands) {
      const Inst part = operand.is_id ? value.at(operand.value) : Inst();
      if (!part || part.type().lane_type().is_int() || part.type().lane_type().is_bool()) continue;
      if (std::exchange(previous, part) != part && !(result = interpolate(part))) return {};
      operand = result;
    }
    return made(builder_.make(value.op(), value.type(), operands));
  }

  void discard() {
    while (!made_.empty()) erase_if_unused(made_.pop());
  }

 private:
  Inst made(Inst inst) {
    copy_value_decorations(original_, inst);
    made_.push_back(inst);
    return inst;
  }

  Inst original_;
  Builder builder_;
  uint32_t steps_left_ = 32;
  Vec<Inst> made_;
};

bool fix_interpolant(Unary inst) {
  const Inst value = inst.input();
  if (value.type().is_pointer()) return false;
  if (const Inst input = pointer_behind(value, StorageClass::Input, Builder::before(inst))) {
    inst.set_input(input);
  } else {
    Interpolator interpolator(inst);
    const Inst result = interpolator.interpolate(value);
    if (!result) {
      interpolator.discard();
      return false;
    }
    inst.replace_with(result);
  }
  erase_if_unused(value);
  return true;
}

}  // namespace

bool fix_interpolants(Module& module) {
  return module.may_contain(Op::GlslInterpolateAtCentroid, Op::GlslInterpolateAtSample,
                            Op::GlslInterpolateAtOffset) &&
         rewrite_each_inst(module, [](Inst inst) {
           return is_interpolation(inst.op()) && fix_interpolant(Unary(inst));
         });
}

}  // namespace spur::passes
