#include "execute/compute.hpp"

#include <cmath>

#include "semantics/effects.hpp"

namespace spur::execute {
namespace {

bool has_other_floats(Operation operation) {
  bool found = operation.inst.type->scalar.kind == Scalar::Kind::OtherFloat;
  for (const Operand& operand : operation.inst.operands)
    found |= operand.type->scalar.kind == Scalar::Kind::OtherFloat;
  return found;
}

}  // namespace

bool compute(Operation operation, FloatUnit& floats) {
  if (compute_composite(operation)) return true;
  if (has_other_floats(operation)) return false;
  const Op op = operation.inst.op;
  const bool is_lanewise = effects(op).has(Effect::Lanewise) || op == Op::MatrixTimesScalar;
  return is_lanewise ? compute_lanes(operation, floats) : compute_vector_math(operation, floats);
}

void compute_stand_in(Operation operation, FloatUnit& floats) {
  const Instruction& inst = operation.inst;
  uint64_t hash = mix(raw(inst.op), inst.op == Op::ExtInst ? inst.literals[0] : 0);
  uint64_t weights = hash;
  double angle = 0;
  uint32_t flaws = 0;
  for (size_t i = 0; i < inst.operands.size(); ++i) {
    const Cell* cell = operation.cells(i);
    if (operation.type_of(i).is_pointer() || inst.operands[i].first == 0) continue;
    operation.type_of(i).for_each_scalar(0, 0, [&](uint64_t, Scalar scalar) {
      const double real = scalar.is_float() ? to_real(cell->bits, scalar.width) : 0;
      weights = mix(weights, 1);
      angle += (1 + 2 * to_fraction(weights)) * std::asinh(real);
      if (!scalar.is_float()) hash = mix(hash, cell->bits);
      flaws |= std::isfinite(real) ? cell->flaws : kUndefined;
      ++cell;
    });
  }
  Cell* out = operation.result();
  inst.type->for_each_scalar(0, 0, [&](uint64_t, Scalar scalar) {
    hash = mix(hash, 2);
    const double wave = 0.5 + 0.45 * std::sin(angle + 7 * to_fraction(hash));
    // Sizes are divided by, and other integers are used as indexes.
    const uint64_t small =
        scalar.width == 1 ? (wave > 0.5 ? 1 : 0) : 1 + static_cast<uint64_t>(3 * wave);
    *out++ = {scalar.is_float() ? from_real(floats.disturb(wave, scalar.width), scalar.width)
              : scalar.kind == Scalar::Kind::Handle ? hash
                                                    : small,
              flaws != 0 ? kUndefined : 0U};
  });
}

Op opcode_of_opencl(uint32_t number) {
  struct Row {
    std::string_view name;
    Op op;
  };
  using enum Op;
  static constexpr Row kRows[] = {{"acos", GlslAcos},
                                  {"acosh", GlslAcosh},
                                  {"asin", GlslAsin},
                                  {"asinh", GlslAsinh},
                                  {"atan", GlslAtan},
                                  {"atan2", GlslAtan2},
                                  {"atanh", GlslAtanh},
                                  {"ceil", GlslCeil},
                                  {"cos", GlslCos},
                                  {"cosh", GlslCosh},
                                  {"exp", GlslExp},
                                  {"exp2", GlslExp2},
                                  {"fabs", GlslFAbs},
                                  {"floor", GlslFloor},
                                  {"fma", GlslFma},
                                  {"mad", GlslFma},
                                  {"fmax", GlslNMax},
                                  {"fmin", GlslNMin},
                                  {"fmod", FRem},
                                  {"ldexp", GlslLdexp},
                                  {"log", GlslLog},
                                  {"log2", GlslLog2},
                                  {"powr", GlslPow},
                                  {"pow", GlslPow},
                                  {"rint", GlslRoundEven},
                                  {"rsqrt", GlslInverseSqrt},
                                  {"sin", GlslSin},
                                  {"sinh", GlslSinh},
                                  {"sqrt", GlslSqrt},
                                  {"tan", GlslTan},
                                  {"tanh", GlslTanh},
                                  {"trunc", GlslTrunc},
                                  {"divide", FDiv},
                                  {"fclamp", GlslFClamp},
                                  {"degrees", GlslDegrees},
                                  {"radians", GlslRadians},
                                  {"fmax_common", GlslFMax},
                                  {"fmin_common", GlslFMin},
                                  {"mix", GlslFMix},
                                  {"step", GlslStep},
                                  {"smoothstep", GlslSmoothStep},
                                  {"sign", GlslFSign},
                                  {"cross", GlslCross},
                                  {"distance", GlslDistance},
                                  {"length", GlslLength},
                                  {"normalize", GlslNormalize},
                                  {"s_abs", GlslSAbs},
                                  {"u_abs", CopyObject},
                                  {"s_clamp", GlslSClamp},
                                  {"u_clamp", GlslUClamp},
                                  {"s_max", GlslSMax},
                                  {"u_max", GlslUMax},
                                  {"s_min", GlslSMin},
                                  {"u_min", GlslUMin},
                                  {"s_mul24", IMul},
                                  {"u_mul24", IMul},
                                  {"popcount", BitCount}};
  const grammar::Entry* entry = grammar::family(ExtSet::OpenCl)->find(number);
  std::string_view name = entry ? entry->name() : "";
  for (const std::string_view prefix : {"native_", "half_", "fast_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  for (const Row& row : kRows) {
    if (row.name == name) return row.op;
  }
  return ExtInst;
}

}  // namespace spur::execute
