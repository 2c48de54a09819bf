#include <algorithm>

#include "link/variants.hpp"
#include "support/failure.hpp"

namespace spur::linking {

Conditions::Conditions(Program& program, std::span<const Requirements> requirements)
    : program_(program) {
  const std::vector<Id>& globals = program.section(Section::Globals);
  const auto declared =
      std::ranges::find(globals, Op::TypeBool, [&](Id id) { return program.op(id); });
  type_ =
      declared != globals.end() ? *declared : program.add(Section::Globals, 0, Draft(Op::TypeBool));

  // The first unit is the fallback.
  Id any_variant = 0;
  for (uint32_t unit = 1; unit < requirements.size(); ++unit) {
    const Id condition = made_[UnitSet{1} << unit] = meets(requirements[unit]);
    if (condition == 0) {
      fail(ErrorKind::InvalidArgument, "no table of variants has a row for {}",
           program.units[unit].name);
    }
    any_variant = combine(Op::LogicalOr, any_variant, condition);
  }
  if (any_variant == 0) fail(ErrorKind::InvalidArgument, "variants need two modules or more");
  made_[low_bits(static_cast<uint32_t>(requirements.size())) - 1] = any_variant;
  const Id no_variant =
      program.add(Section::Globals, 0,
                  Draft(Op::SpecConstantOp, type_).literal(raw(Op::LogicalNot)).id(any_variant));
  made_[1] = combine(Op::LogicalAnd, meets(requirements[0]), no_variant);
}

Id Conditions::any_of(UnitSet units) {
  Id& condition = made_[units];
  if (condition != 0) return condition;
  for (UnitSet rest = units; rest != 0; rest &= rest - 1)
    condition = combine(Op::LogicalOr, condition, made_.at(rest & -rest));
  return condition;
}

Id Conditions::test(Op op, std::span<const uint32_t> operands) {
  Draft draft(op, type_);
  for (const uint32_t operand : operands) draft.literal(operand);
  return program_.add(Section::Globals, 0, draft);
}

Id Conditions::combine(Op op, Id left, Id right) {
  if (left == 0 || right == 0) return left | right;
  return program_.add(Section::Globals, 0,
                      Draft(Op::SpecConstantOp, type_).literal(raw(op)).id(left).id(right));
}

Id Conditions::meets(const Requirements& requirements) {
  Id architecture = 0;
  for (const auto& [family, comparisons] : requirements.architectures) {
    Id range = 0;
    for (const Requirements::Operands& operands : comparisons)
      range = combine(Op::LogicalAnd, range, test(Op::SpecConstantArchitectureINTEL, operands));
    architecture = combine(Op::LogicalOr, architecture, range);
  }
  Id target = 0;
  for (const Requirements::Operands& operands : requirements.targets)
    target = combine(Op::LogicalOr, target, test(Op::SpecConstantTargetINTEL, operands));
  const Id device = combine(Op::LogicalAnd, architecture, target);
  if (requirements.capabilities.empty()) return device;
  return combine(Op::LogicalAnd, device,
                 test(Op::SpecConstantCapabilitiesINTEL, requirements.capabilities));
}

}  // namespace spur::linking
