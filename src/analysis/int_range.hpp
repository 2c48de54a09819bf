// What is known of one integer or Boolean: its bounds, signed and unsigned, and some of its bits.
#pragma once

#include <optional>
#include <span>

#include "grammar/enums.hpp"
#include "support/bits.hpp"

namespace spur {

enum class Order : uint8_t { Unsigned, Signed };

// A comparison of two integers, as the outcomes for which it holds.
struct Relation {
  static constexpr uint8_t kLess = 1, kEqual = 2, kGreater = 4, kAny = 7;

  // Empty for any other opcode.
  static std::optional<Relation> of(Op op);

  Relation negated() const { return {order, static_cast<uint8_t>(outcomes ^ kAny)}; }
  Relation swapped() const {
    const int mirrored = (outcomes & kLess) << 2 | (outcomes & kEqual) | outcomes >> 2;
    return {order, static_cast<uint8_t>(mirrored)};
  }
  // The outcomes that it leaves possible in another order.
  uint8_t outcomes_in(Order other) const;

  Order order;
  uint8_t outcomes;
};

inline std::optional<Relation> Relation::of(Op op) {
  using enum Order;
  switch (op) {
    case Op::IEqual: return Relation{Unsigned, kEqual};
    case Op::INotEqual: return Relation{Unsigned, kLess | kGreater};
    case Op::ULessThan: return Relation{Unsigned, kLess};
    case Op::ULessThanEqual: return Relation{Unsigned, kLess | kEqual};
    case Op::UGreaterThan: return Relation{Unsigned, kGreater};
    case Op::UGreaterThanEqual: return Relation{Unsigned, kGreater | kEqual};
    case Op::SLessThan: return Relation{Signed, kLess};
    case Op::SLessThanEqual: return Relation{Signed, kLess | kEqual};
    case Op::SGreaterThan: return Relation{Signed, kGreater};
    case Op::SGreaterThanEqual: return Relation{Signed, kGreater | kEqual};
    default: return std::nullopt;
  }
}

// It is never empty. Facts that contradict each other can only describe code that does not run, so
// the later one is ignored. Values are zero-extended.
class IntRange {
 public:
  IntRange() = default;
  // The width is 1 to 64.
  static IntRange any(uint32_t width);
  static IntRange exactly(uint32_t width, uint64_t bits);
  static IntRange between(uint32_t width, Order order, uint64_t least, uint64_t greatest);

  uint32_t width() const { return width_; }
  uint64_t least(Order order) const { return bounds_[raw(order)].low ^ bias(order); }
  uint64_t greatest(Order order) const { return bounds_[raw(order)].high ^ bias(order); }
  // From the least to the greatest.
  uint64_t span(Order order) const { return bounds_[raw(order)].high - bounds_[raw(order)].low; }
  Order tighter_order() const {
    return span(Order::Signed) < span(Order::Unsigned) ? Order::Signed : Order::Unsigned;
  }
  uint64_t zeros() const { return zeros_; }
  uint64_t ones() const { return ones_; }
  uint64_t possible_ones() const { return ~zeros_ & mask(); }
  bool is_any() const {
    return (zeros_ | ones_ | bounds_[0].low | bounds_[1].low) == 0 &&
           (bounds_[0].high & bounds_[1].high) == mask();
  }
  bool is_non_negative() const { return (zeros_ & bias(Order::Signed)) != 0; }
  std::optional<uint64_t> only_value() const {
    return (zeros_ | ones_) == mask() ? std::optional(ones_) : std::nullopt;
  }
  bool contains(uint64_t bits) const;
  bool contains(const IntRange& other) const;
  // The outcomes that comparing it with `other` can have.
  uint8_t compared_with(const IntRange& other, Order order) const;

  IntRange united_with(const IntRange& other) const;
  // Like that, but gives up each bound that `other` passes, so that repeating it soon ends.
  IntRange widened_by(const IntRange& other) const;
  IntRange with_bits(uint64_t zeros, uint64_t ones) const;
  // All values between its bounds.
  IntRange without_gaps() const;
  // Keeps the values from `start` to `start + span`, which may wrap around.
  IntRange within_run(uint64_t start, uint64_t span) const;
  // Keeps the values that stand in the relation to some value of `other`.
  IntRange where(Relation relation, const IntRange& other) const;

 private:
  // Signed values have their top bit flipped, so that both orders compare alike.
  struct Bounds {
    uint64_t low;
    uint64_t high;
  };

  uint64_t mask() const { return low_bits(width_); }
  uint64_t bias(Order order) const { return uint64_t{raw(order)} << (width_ - 1); }
  void narrow(Order order, uint64_t low, uint64_t high);
  void learn_bits(uint64_t zeros, uint64_t ones);
  void share_facts();

  uint32_t width_;
  Bounds bounds_[2];
  uint64_t zeros_;
  uint64_t ones_;
};

// How many operands range_of_operation() needs; 0 if it knows nothing of the opcode.
uint32_t ranged_operand_count(Op op);
// Holds every result of one lane. An undefined result may be anything, so it gets no bounds.
IntRange range_of_operation(Op op, uint32_t width, std::span<const IntRange> operands);
// Holds every left operand for which a binary operation has such a result. `right` is the other
// operand, if that is known.
IntRange range_of_left_operand(Op op, const IntRange& result, std::optional<uint64_t> right);

}  // namespace spur
