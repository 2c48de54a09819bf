// What evaluating an operation comes to.
#pragma once

#include <cstdint>
#include <optional>

namespace spur {

enum class OutcomeKind : uint8_t {
  Value,
  // The operation is harmless, but its result may be anything.
  UndefinedValue,
  // Running the operation at all takes away the program's meaning.
  UndefinedBehaviour,
  // The result is defined, as far as is known, but the evaluator cannot say what it is: it lacks
  // the operation, or devices may differ.
  NotModelled,
};

inline constexpr OutcomeKind kUndefinedValue = OutcomeKind::UndefinedValue;
inline constexpr OutcomeKind kUndefinedBehaviour = OutcomeKind::UndefinedBehaviour;
inline constexpr OutcomeKind kNotModelled = OutcomeKind::NotModelled;

// Tests true if it is a value.
template <typename T>
class Outcome {
 public:
  Outcome(const T& value) : value_(value), kind_(OutcomeKind::Value) {}
  // For any kind but Value.
  Outcome(OutcomeKind kind) : kind_(kind) {}
  // Nothing means that it is not modelled.
  Outcome(const std::optional<T>& value)
      : value_(value.value_or(T{})), kind_(value ? OutcomeKind::Value : kNotModelled) {}

  OutcomeKind kind() const { return kind_; }
  explicit operator bool() const { return kind_ == OutcomeKind::Value; }
  const T& operator*() const { return value_; }
  const T* operator->() const { return &value_; }
  std::optional<T> known() const { return *this ? std::optional(value_) : std::nullopt; }

 private:
  T value_ = {};
  OutcomeKind kind_;
};

}  // namespace spur
