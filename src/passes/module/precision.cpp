#include "passes/module/precision.hpp"

#include "analysis/call_graph.hpp"
#include "edit/declarations.hpp"
#include "edit/features.hpp"
#include "ir/builder.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool is_single(Type type) { return type.lane_type().is_float() && type.lane_type().width() == 32; }

bool compares_singles(Inst inst) {
  return inst.type().lane_type().is_bool() && effects(inst.op()).has(Effect::Lanewise) &&
         inst.operand_count() == 2 && is_single(Binary(inst).left().type());
}

// Its meaning is tied to the number of bits.
bool depends_on_width(Inst inst) {
  return inst.is(Op::Bitcast, Op::QuantizeToF16) ||
         (inst.op() >= Op::GlslPackSnorm4x8 && inst.op() <= Op::GlslUnpackDouble2x32);
}

bool only_moves_lanes(Inst inst) {
  return inst.is(Op::CompositeExtract, Op::CompositeInsert, Op::CompositeConstruct,
                 Op::VectorShuffle, Op::VectorExtractDynamic, Op::VectorInsertDynamic,
                 Op::CopyObject, Op::Select, Op::Phi);
}

bool has_half_form(Inst inst) {
  if (compares_singles(inst)) return true;
  if (!is_single(inst.type()) || depends_on_width(inst) || inst.is(Op::FConvert)) return false;
  const Effects kind = effects(inst.op());
  bool fits = only_moves_lanes(inst) ||
              (kind.is_pure() && (kind.has(Effect::Lanewise) || is_glsl(inst.op()) ||
                                  inst.is(Op::Dot, Op::VectorTimesScalar)));
  inst.for_each_id([&](Inst operand) {
    fits &= operand.is(Op::Label) || operand.type().lane_type().is_scalar();
  });
  return fits;
}

class HalfConverter {
 public:
  explicit HalfConverter(Module& module) : module_(module), is_chosen_(module), narrowed_(module) {}

  bool run(Function function) {
    Vec<Inst> chosen;
    for_each_inst(function, [&](Inst inst) {
      if (!has_half_form(inst) || !(inst.has(Trait::RelaxedPrecision) || only_moves_halves(inst)))
        return;
      is_chosen_.insert(inst);
      chosen.push_back(inst);
    });
    if (chosen.empty()) return false;
    require(module_, Capability::Float16);
    for (const Inst inst : chosen) {
      narrow_operands(inst);
      if (is_single(inst.type())) narrow_result(inst);
    }
    return true;
  }

 private:
  // Then doing it in 16 bits loses nothing.
  bool only_moves_halves(Inst inst) const {
    bool all_are_half = only_moves_lanes(inst);
    inst.for_each_id([&](Inst operand) {
      all_are_half &= !is_single(operand.type()) || is_chosen_.contains(operand);
    });
    return all_are_half;
  }

  Type half_of(Type type) const {
    return module_.vector_type(module_.float_type(16), type.lanes());
  }

  void narrow_operands(Inst inst) {
    for (uint32_t i = 0; i < inst.operand_count(); ++i) {
      if (!inst.is_id(i)) continue;
      const Inst value = inst.operand(i);
      if (!is_single(value.type()) || is_chosen_.contains(value)) continue;
      const Inst place = inst.is(Op::Phi) ? Block(inst.operand(i + 1)).last() : inst;
      inst.set_operand(i, narrow(value, place));
    }
  }

  Inst narrow(Inst value, Inst place) {
    const Type half = half_of(value.type());
    if (value.is_undef()) return module_.undef(half);
    if (value.is_global() || value.is(Op::FunctionParameter))
      return Builder::before(place).make(Op::FConvert, half, {value});
    if (!narrowed_[value])
      narrowed_.set(value, Builder::after(value).make(Op::FConvert, half, {value}));
    return narrowed_[value];
  }

  void narrow_result(Inst inst) {
    Inst widened;
    for (const Use use : inst.uses()) {
      if (is_chosen_.contains(use.user())) continue;
      if (!widened) widened = Builder::after(inst).make(Op::FConvert, inst.type(), {inst});
      use.set(widened);
    }
    inst.set_type(half_of(inst.type()));
  }

  Module& module_;
  InstSet is_chosen_;
  SideTable<Inst> narrowed_;
};

}  // namespace

bool relax_float_operations(Function function) {
  if (!function.module().features.has(Capability::Shader)) return false;
  bool changed = false;
  for_each_inst(function, [&](Inst inst) {
    const Type type = inst.type().is_matrix() ? inst.type().element(0) : inst.type();
    if (!(is_single(type) || compares_singles(inst)) || inst.has(Trait::RelaxedPrecision) ||
        depends_on_width(inst) || inst.is_undef() || effects(inst.op()).has(Effect::Writes))
      return;
    function.module().decorate(inst, Decoration::RelaxedPrecision);
    changed = true;
  });
  return changed;
}

bool convert_relaxed_to_half(Module& module) {
  HalfConverter converter(module);
  bool changed = false;
  for (const Function function : module.functions()) changed |= converter.run(function);
  changed |= remove_annotations(module, [](Inst annotation) {
    return annotation.is(Op::Decorate) &&
           Annotation(annotation).kind() == Decoration::RelaxedPrecision;
  });
  return changed;
}

}  // namespace spur::passes
