#include "fold/freedoms.hpp"

#include <algorithm>

#include "ir/ops.hpp"
#include "ir/side_table.hpp"

namespace spur::fold {
namespace {

using namespace ir;
using enum Freedom;

constexpr uint32_t kIgnoresSpecials = raw(NoNaN | NoInf | NoSignedZero);
constexpr uint32_t kChangesRounding = raw(Reciprocal | Contract | Reassociate);
constexpr uint32_t kFastMath = kIgnoresSpecials | kChangesRounding;

constexpr uint32_t index_of_width(uint32_t width) { return width / 32; }

bool is_known_float(Type scalar) {
  return scalar.is_ieee_float() && FloatFormat::exists(scalar.width());
}

uint32_t freedoms_of_flags(uint32_t flags) {
  using enum FPFastMathModeMask;
  if (has_any(flags, Fast)) return kFastMath;
  const auto grant = [&](FPFastMathModeMask flag, Freedom freedom) {
    return has_any(flags, flag) ? raw(freedom) : 0;
  };
  // AllowReassoc alone does not let an operation move across one of another kind.
  return grant(NotNaN, NoNaN) | grant(NotInf, NoInf) | grant(NSZ, NoSignedZero) |
         grant(AllowRecip, Reciprocal) | grant(AllowContract, Contract) |
         grant(AllowTransform, Reassociate);
}

bool has_invariant_output(Module& module) {
  if (!module.features.has_invariant_decoration) return false;
  const auto is_invariant = [](Inst target) {
    for (const Annotation annotation : target.annotations()) {
      if (annotation.kind() == Decoration::Invariant) return true;
    }
    return false;
  };
  for (const auto variable : module.section<AnyVariable>(Section::Globals)) {
    if (variable.storage() == StorageClass::Output &&
        (is_invariant(variable) || is_invariant(variable.value_type().without_arrays())))
      return true;
  }
  return false;
}

}  // namespace

void FloatPolicy::Controls::require(Rounding wanted) {
  rounding = rounding.value_or(wanted) == wanted ? wanted : Rounding::Unknown;
  at_most &= one_of(wanted, Rounding::NearestEven, Rounding::TowardZero) ? ~kChangesRounding : 0;
}

FloatPolicy::FloatPolicy(Module& module, bool strict)
    : is_shader_(module.features.has(Capability::Shader)) {
  const bool keeps_every_bit = strict || has_invariant_output(module);
  for (Controls& controls : controls_) {
    if (is_shader_) controls.by_default = kFastMath;
    if (keeps_every_bit) controls.at_most = 0;
    // This sets the modes function by function.
    if (module.features.has(Capability::FunctionFloatControlINTEL)) {
      controls.require(Rounding::Unknown);
      controls.flushes_denormals = true;
    }
  }
  for (const Inst declaration : module.section(Section::ExecutionModes))
    read_float_control(declaration);
  if (module.features.has(Capability::FloatControls2)) read_fast_math_defaults(module);
}

void FloatPolicy::read_float_control(Inst inst) {
  const auto declaration = inst.as<ModeDeclaration>();
  if (!declaration) return;
  if (declaration.mode() == ExecutionMode::ContractionOff) {
    for (Controls& controls : controls_) controls.at_most &= ~raw(Contract | Reassociate);
  }
  if (declaration.operand_count() != ModeDeclaration::kFirstArgument + 1) return;
  const uint32_t width = declaration.word(ModeDeclaration::kFirstArgument);
  if (!FloatFormat::exists(width)) return;
  Controls& controls = controls_[index_of_width(width)];
  switch (declaration.mode()) {
    case ExecutionMode::SignedZeroInfNanPreserve:
      controls.at_most &= ~(kIgnoresSpecials | raw(Approximate));
      break;
    case ExecutionMode::DenormPreserve: controls.preserves_denormals = true; break;
    case ExecutionMode::DenormFlushToZero:
      controls.flushes_denormals = true;
      controls.at_most &= ~raw(NoFlush);
      break;
    case ExecutionMode::RoundingModeRTE: controls.require(Rounding::NearestEven); break;
    case ExecutionMode::RoundingModeRTZ: controls.require(Rounding::TowardZero); break;
    case ExecutionMode::RoundingModeRTPINTEL: controls.require(Rounding::Up); break;
    case ExecutionMode::RoundingModeRTNINTEL: controls.require(Rounding::Down); break;
    case ExecutionMode::FloatingPointModeALTINTEL: controls.require(Rounding::Unknown); break;
    default: break;
  }
}

// Once an entry point sets any default, the widths that it does not list get no freedoms.
void FloatPolicy::read_fast_math_defaults(Module& module) {
  SideTable<uint32_t> listed_widths(module);
  Vec<Inst> functions;
  for (const auto declaration : module.section<ModeDeclaration>(Section::ExecutionModes)) {
    if (declaration.mode() != ExecutionMode::FPFastMathDefault) continue;
    const Function function = declaration.function();
    functions.push_back(function);
    const Type type(declaration.operand(ModeDeclaration::kFirstArgument));
    if (!is_known_float(type)) continue;
    // A specialization constant might grant nothing.
    const auto flags = declaration.operand(ModeDeclaration::kFirstArgument + 1).as<Constant>();
    controls_[index_of_width(type.width())].by_default &=
        flags ? freedoms_of_flags(static_cast<uint32_t>(flags.bits())) : 0;
    listed_widths.set(function, listed_widths[function] | type.width());
  }
  for (const Inst function : functions) {
    for (const uint32_t width : {16, 32, 64}) {
      if ((listed_widths[function] & width) == 0) controls_[index_of_width(width)].by_default = 0;
    }
  }
}

// The result's comes last. Operands after the first never bring another width.
template <typename Visit>
void FloatPolicy::for_each_width_of(Inst inst, Visit&& visit) const {
  Type of_first;
  for (const Slot& slot : inst.slots()) {
    if (slot.user != 0 && (of_first = inst.at(slot.value).type())) break;
  }
  if (of_first == inst.type()) of_first = {};
  for (const Type type : {of_first, inst.type()}) {
    if (!type) continue;
    const Type scalar = (type.is_matrix() ? type.element(0) : type).lane_type();
    if (is_known_float(scalar)) visit(controls_[index_of_width(scalar.width())]);
  }
}

uint32_t FloatPolicy::freedoms_of(Inst inst) const {
  // Among the other decorations are rounding modes and error bounds.
  if (inst.has(Trait::NoContraction, Trait::OtherDecoration)) return 0;
  const Annotation flags =
      inst.has(Trait::FastMathMode) ? inst.decoration(Decoration::FPFastMathMode) : Annotation();
  std::optional<uint32_t> freedoms;
  for_each_width_of(inst, [&](const Controls& controls) {
    uint32_t granted = flags ? freedoms_of_flags(flags.value()) : controls.by_default;
    granted |= raw(NoFlush);
    if (is_shader_ && has_any(granted, NoSignedZero)) granted |= raw(Approximate);
    freedoms = freedoms.value_or(~0U) & granted & controls.at_most;
  });
  return freedoms.value_or(0);
}

FloatMode FloatPolicy::mode_of(Inst inst) const {
  FloatMode mode{.keeps_denormals = true, .approximates = grants(inst, Approximate)};
  for_each_width_of(inst, [&](const Controls& controls) {
    mode.keeps_denormals &= controls.preserves_denormals && !controls.flushes_denormals;
    mode.rounding = controls.rounding.value_or(Rounding::NearestEven);
  });
  if (!inst.has(Trait::OtherDecoration)) return mode;
  if (const Annotation rounding = inst.decoration(Decoration::FPRoundingMode))
    mode.rounding = static_cast<Rounding>(std::min(rounding.value(), raw(Rounding::Unknown)));
  return mode;
}

}  // namespace spur::fold
