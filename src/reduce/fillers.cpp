#include "reduce/fillers.hpp"

namespace spur::reduction {

using namespace ir;

uint64_t bits_of_one(Type scalar) {
  constexpr uint32_t kWidestConstant = 64;
  if (!scalar.is_float()) return scalar.is_scalar() && scalar.width() <= kWidestConstant ? 1 : 0;
  switch (scalar.is_ieee_float() ? scalar.width() : 0) {
    case 16: return 0x3C00;
    case 32: return 0x3F800000;
    case 64: return 0x3FF0000000000000;
    default: return 0;
  }
}

bool is_divisor(Inst user, uint32_t operand) {
  return operand == 1 &&
         user.is(Op::UDiv, Op::SDiv, Op::FDiv, Op::UMod, Op::SMod, Op::FMod, Op::SRem, Op::FRem);
}

Fillers::Fillers(Module& module) : module_(module), has_zero_(module) {
  for (const auto type : module.section<Type>(Section::Globals)) {
    bool is_plain = type.is_scalar() || type.is_struct();
    if (type.is_struct()) {
      type.for_each_id([&](Inst member) { is_plain &= has_zero(Type(member)); });
    } else if (type.element(0) && !type.is(Op::TypeRuntimeArray)) {
      is_plain = has_zero(type.element(0));
    }
    if (is_plain && !type.has(Trait::StorageOnly)) has_zero_.insert(type);
  }
}

bool Fillers::has_one(Type type) const {
  return has_zero(type) && bits_of_one(type.lane_type()) != 0;
}

Inst Fillers::zero(Type type) const {
  // OpConstantNull is the shortest for a composite, but a number reads better.
  return bits_of_one(type) != 0 ? module_.zero(type) : module_.intern(Op::ConstantNull, type, {});
}

Inst Fillers::one(Type type) const { return module_.constant(type, bits_of_one(type.lane_type())); }

void Fillers::replace_uses(Inst value) const {
  const Type type = value.type();
  for (const Use use : value.uses())
    use.set(is_divisor(use.user(), use.index()) && has_one(type) ? one(type) : zero(type));
}

}  // namespace spur::reduction
