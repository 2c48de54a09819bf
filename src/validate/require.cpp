#include "validate/require.hpp"

#include <algorithm>

namespace spur::val {
namespace {

[[noreturn]] void throw_with(const Inst& inst, const Arg& subject, const char* message,
                             std::initializer_list<Arg> args) {
  Violation violation{inst.index, subject, message, {}};
  std::ranges::copy(args, violation.args.begin());
  throw violation;
}

}  // namespace

constinit const Inst kNothing = {.type_link = &kNothing, .ext_set = ExtSet::Unknown};

void throw_violation(const Inst* inst, const char* message, std::initializer_list<Arg> args) {
  throw_with(*inst, {}, message, args);
}

void throw_violation(Place operand, const char* message, std::initializer_list<Arg> args) {
  throw_with(*operand.user, operand, message, args);
}

void reject_mismatch(Place place, const Inst& value, Pattern pattern, const Type& reference) {
  const Operand operand = {place.user, &value, place.position};
  const auto demands = [pattern](Pattern::Demand demand) {
    return (pattern.demands & demand) != 0;
  };
  const Type& actual = operand.type();
  require(actual, operand, "must be a value");
  if (operand.def == operand.user) {
    require(!demands(Pattern::kType), operand, "must be {}", reference);
    require(actual.is(pattern), operand, "must be {}", pattern);
  }

  const Type& type = demands(Pattern::kPointee) ? actual.pointee() : actual;
  if (demands(Pattern::kPointee)) {
    require(!demands(Pattern::kType), operand, "must point to {}, but has type {}", reference,
            actual);
    require(type.is(pattern), operand, "must point to {}, but has type {}", pattern, actual);
  }
  require(!demands(Pattern::kType), operand, "must have type {}, not {}", reference, type);
  require(type.is(pattern), operand, "must be {}, but has type {}", pattern, type);
  require(!demands(Pattern::kLanes) || same_lanes(type, reference), operand,
          "must have as many components as {}: {}, not {}", reference, reference.lanes, type.lanes);
  require(!demands(Pattern::kWidth) || type.width == reference.width, operand,
          "must have the width of {}: {} bits, not {}", reference, reference.width, type.width);
  require(!demands(Pattern::kComponent) || type.component() == reference.component(), operand,
          "must have components of type {}, not {}", reference.component(), type.component());
  reject(operand, "must be a constant");
}

void expect_each(Operand first, std::initializer_list<Pattern> patterns) {
  for (const Pattern pattern : patterns) {
    expect(first, pattern);
    first = first.next();
  }
}

void signature(const Inst& inst, Pattern result, std::initializer_list<Pattern> operands) {
  expect(inst.result(), result);
  expect_each(inst.operand(0), operands);
}

}  // namespace spur::val
