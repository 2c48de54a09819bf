#include "execute/compute.hpp"

#include <algorithm>
#include <cmath>

#include "execute/opencl.hpp"
#include "semantics/effects.hpp"

namespace spur::execute {
namespace {

bool has_other_floats(Operation operation) {
  bool found = operation.inst.type->scalar.kind == Scalar::Kind::OtherFloat;
  for (const Operand& operand : operation.inst.operands)
    found |= operand.type->scalar.kind == Scalar::Kind::OtherFloat;
  return found;
}

// The set has three minimums, three maximums and three medians, numbered from 1.
void compute_trinary(Operation operation, FloatUnit& floats) {
  constexpr Op kMin[] = {Op::GlslFMin, Op::GlslUMin, Op::GlslSMin};
  constexpr Op kMax[] = {Op::GlslFMax, Op::GlslUMax, Op::GlslSMax};
  const Instruction& inst = operation.inst;
  const uint32_t number = inst.literals[0] - 1;
  const auto pick = [&](const Op(&ops)[3], Cell left, Cell right) {
    return combine(ops[number % 3], inst.type->scalar, left, right, inst.floats, floats);
  };
  for (uint32_t at = 0; at < inst.type->cells; ++at) {
    const Cell first = operation.cells(0)[at];
    const Cell low = pick(kMin, operation.cells(1)[at], operation.cells(2)[at]);
    const Cell high = pick(kMax, operation.cells(1)[at], operation.cells(2)[at]);
    operation.result()[at] = number < 3   ? pick(kMin, first, low)
                             : number < 6 ? pick(kMax, first, high)
                                          : pick(kMin, pick(kMax, first, low), high);
  }
}

}  // namespace

bool is_trinary(const Instruction& inst) {
  // The validator has no rules for the set.
  const auto is_like_result = [&](const Operand& it) {
    return it.first != 0 && it.type->cells == inst.type->cells &&
           it.type->scalar.width == inst.type->scalar.width &&
           it.type->scalar.is_float() == inst.type->scalar.is_float();
  };
  return inst.set == ExtSet::AmdTrinaryMinMax && inst.operands.size() == 3 &&
         std::ranges::all_of(inst.operands, is_like_result) &&
         (inst.literals[0] % 3 == 1 ? inst.type->scalar.is_float()
                                    : inst.type->scalar.is_integer());
}

bool compute(Operation operation, FloatUnit& floats) {
  if (compute_composite(operation, floats)) return true;
  if (has_other_floats(operation)) return false;
  const Op op = operation.inst.op;
  if (operation.inst.opencl) {
    if (operation.inst.opencl->is_pure()) compute_opencl(operation, floats);
    return operation.inst.opencl->is_pure();
  }
  if (is_trinary(operation.inst)) {
    compute_trinary(operation, floats);
    return true;
  }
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
      if (std::isfinite(real)) angle += (1 + 2 * to_fraction(weights)) * std::asinh(real);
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

}  // namespace spur::execute
