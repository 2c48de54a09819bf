// How a rule says what must hold. A broken rule throws its message's ingredients; no text is made
// before that.
//
// A message is a {fmt} string. It may begin with VUIDs in brackets, which are shown only under
// Vulkan; "[None-04633]" is short for "[VUID-StandaloneSpirv-None-04633]". "{:a}" puts "a" or "an"
// before a name.
#pragma once

#include <concepts>
#include <initializer_list>

#include "validate/inst.hpp"
#include "validate/stages.hpp"

namespace spur::val {

// Where an operand stands.
struct Place {
  const Inst* user;
  uint32_t position;
};

// A value for a message.
struct Arg {
  enum class Kind : uint8_t { None, Number, Text, Id, Operand, Opcode, Enumerant, Stages, Pattern };

  Arg() = default;
  Arg(std::integral auto value) : kind(Kind::Number), number(static_cast<int64_t>(value)) {}
  Arg(std::string_view value) : kind(Kind::Text), text(value) {}
  Arg(const char* value) : Arg(std::string_view(value)) {}
  Arg(const Inst* inst) : kind(Kind::Id), number(inst->index) {}
  Arg(Place place) : kind(Kind::Operand), position(place.position), number(place.user->index) {}
  Arg(Op op) : kind(Kind::Opcode), number(raw(op)) {}
  Arg(Stages stages) : kind(Kind::Stages), number(raw(stages)) {}
  Arg(Pattern value) : kind(Kind::Pattern), pattern(value) {}
  Arg(OperandKind of, uint32_t value) : kind(Kind::Enumerant), family(of), number(value) {}
  Arg(BuiltIn value) : Arg(OperandKind::BuiltIn, raw(value)) {}
  Arg(Capability value) : Arg(OperandKind::Capability, raw(value)) {}
  Arg(Decoration value) : Arg(OperandKind::Decoration, raw(value)) {}
  Arg(Dim value) : Arg(OperandKind::Dim, raw(value)) {}
  Arg(ExecutionMode value) : Arg(OperandKind::ExecutionMode, raw(value)) {}
  Arg(ExecutionModel value) : Arg(OperandKind::ExecutionModel, raw(value)) {}
  Arg(StorageClass value) : Arg(OperandKind::StorageClass, raw(value)) {}

  Kind kind = Kind::None;
  OperandKind family = {};
  uint32_t position = 0;
  int64_t number = 0;
  std::string_view text;
  Pattern pattern;
};

struct Violation {
  static constexpr size_t kMaxArgs = 6;

  uint32_t index;  // Of the offending instruction; 0 for the module.
  Arg subject;     // The operand that the message is about, if any.
  const char* message;
  std::array<Arg, kMaxArgs> args;
};

[[noreturn]] void throw_violation(const Inst* inst, const char* message,
                                  std::initializer_list<Arg> args);
[[noreturn]] void throw_violation(Place operand, const char* message,
                                  std::initializer_list<Arg> args);

// A call that took a reference, or a whole Operand, would make the rule keep it in memory even
// while nothing is wrong. So the ingredients of a message leave a rule in registers.
template <typename T>
[[gnu::always_inline]] inline auto in_registers(const T& value) {
  return value;
}
[[gnu::always_inline]] inline const Inst* in_registers(const Inst& inst) { return &inst; }
[[gnu::always_inline]] inline Place in_registers(const Operand& operand) {
  return {operand.user, operand.position};
}

template <typename Culprit, typename... Args>
[[noreturn, gnu::cold, gnu::noinline]] void throw_about(Culprit culprit, const char* message,
                                                        Args... args) {
  static_assert(sizeof...(Args) <= Violation::kMaxArgs);
  throw_violation(culprit, message, {Arg(args)...});
}

// `culprit` is an Inst, or an Operand, whose name then begins the sentence.
template <typename Culprit, typename... Args>
[[noreturn, gnu::always_inline]] inline void reject(const Culprit& culprit, const char* message,
                                                    const Args&... args) {
  throw_about(in_registers(culprit), message, in_registers(args)...);
}

template <typename Condition, typename Culprit, typename... Args>
[[gnu::always_inline]] inline void require(const Condition& holds, const Culprit& culprit,
                                           const char* message, const Args&... args) {
  if (!holds) [[unlikely]]
    reject(culprit, message, args...);
}

[[noreturn, gnu::cold]] void reject_mismatch(Place place, const Inst& value, Pattern pattern,
                                             const Type& reference);

// `pattern`'s demands are measured against `reference`.
[[gnu::always_inline]] inline bool matches(const Inst& value, Pattern pattern,
                                           const Type& reference) {
  const auto demands = [pattern](Pattern::Demand demand) {
    return (pattern.demands & demand) != 0;
  };
  const Type& type = demands(Pattern::kPointee) ? value.type().pointee() : value.type();
  if (demands(Pattern::kType)) return type == reference;
  return type.is(pattern) && (!demands(Pattern::kLanes) || same_lanes(type, reference)) &&
         (!demands(Pattern::kWidth) || type.width == reference.width) &&
         (!demands(Pattern::kComponent) || type.component() == reference.component()) &&
         (!demands(Pattern::kConstant) || value.is(Role::Constant));
}

// An operand that is left out passes.
[[gnu::always_inline]] inline void expect(Operand operand, Pattern pattern, const Type& reference) {
  if (!matches(*operand, pattern, reference) && operand) [[unlikely]]
    reject_mismatch(in_registers(operand), *operand, pattern, reference);
}
[[gnu::always_inline]] inline void expect(Operand operand, Pattern pattern) {
  expect(operand, pattern, operand.user->type());
}
[[gnu::always_inline]] inline void expect(Operand operand, const Type& type) {
  expect(operand, kSame, type);
}

// The patterns of consecutive operands.
void expect_each(Operand first, std::initializer_list<Pattern> patterns);
// One pattern for every operand from `first` on.
[[gnu::always_inline]] inline void expect_rest(Operand first, Pattern pattern) {
  for (Operand operand = first; operand; operand = operand.next()) expect(operand, pattern);
}

void signature(const Inst& inst, Pattern result, std::initializer_list<Pattern> operands);
// A signature whose operands are all alike.
[[gnu::always_inline]] inline void signature(const Inst& inst, Pattern result, Pattern operands) {
  expect(inst.result(), result);
  expect_rest(inst.operand(0), operands);
}

// For an operand that names a type.
[[gnu::always_inline]] inline void expect_type(Operand operand, Pattern pattern) {
  require(operand->is(pattern), operand, "must be {}", pattern);
}

}  // namespace spur::val
