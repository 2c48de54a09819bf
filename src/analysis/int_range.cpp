#include "analysis/int_range.hpp"

#include <algorithm>
#include <bit>

namespace spur {
namespace {

using enum Order;
constexpr Order kOrders[] = {Unsigned, Signed};

}  // namespace

uint8_t Relation::outcomes_in(Order other) const {
  return other == order || outcomes == kEqual ? outcomes : outcomes | kLess | kGreater;
}

IntRange IntRange::any(uint32_t width) {
  IntRange range;
  range.width_ = width;
  range.bounds_[0] = range.bounds_[1] = {0, range.mask()};
  range.zeros_ = range.ones_ = 0;
  return range;
}

IntRange IntRange::exactly(uint32_t width, uint64_t bits) {
  IntRange range;
  range.width_ = width;
  range.ones_ = bits & range.mask();
  range.zeros_ = ~bits & range.mask();
  for (const Order order : kOrders) {
    const uint64_t place = range.ones_ ^ range.bias(order);
    range.bounds_[raw(order)] = {place, place};
  }
  return range;
}

IntRange IntRange::between(uint32_t width, Order order, uint64_t least, uint64_t greatest) {
  IntRange range = any(width);
  range.narrow(order, (least & range.mask()) ^ range.bias(order),
               (greatest & range.mask()) ^ range.bias(order));
  range.share_facts();
  return range;
}

void IntRange::narrow(Order order, uint64_t low, uint64_t high) {
  Bounds& bounds = bounds_[raw(order)];
  low = std::max(low, bounds.low);
  high = std::min(high, bounds.high);
  if (low <= high) bounds = {low, high};
}

void IntRange::learn_bits(uint64_t zeros, uint64_t ones) {
  zeros = (zeros | zeros_) & mask();
  ones = (ones | ones_) & mask();
  if ((zeros & ones) != 0) return;
  zeros_ = zeros;
  ones_ = ones;
}

void IntRange::share_facts() {
  const uint64_t sign = bias(Signed);
  for (const Order order : kOrders) {
    const uint64_t flipped = (zeros_ ^ ones_) & bias(order);
    narrow(order, ones_ ^ flipped, ~(zeros_ ^ flipped) & mask());
  }
  // Values of one sign stand alike in both orders.
  for (const Order order : kOrders) {
    const Bounds bounds = bounds_[raw(order)];
    if (((bounds.low ^ bounds.high) & sign) == 0)
      narrow(order == Signed ? Unsigned : Signed, bounds.low ^ sign, bounds.high ^ sign);
  }
  const Bounds bounds = bounds_[raw(Unsigned)];
  const uint64_t common = ~low_bits(std::bit_width(bounds.low ^ bounds.high));
  learn_bits(~bounds.low & common, bounds.low & common);
}

bool IntRange::contains(uint64_t bits) const { return contains(exactly(width_, bits)); }

bool IntRange::contains(const IntRange& other) const {
  const auto encloses = [&](Order order) {
    const Bounds outer = bounds_[raw(order)];
    const Bounds inner = other.bounds_[raw(order)];
    return outer.low <= inner.low && inner.high <= outer.high;
  };
  return encloses(Unsigned) && encloses(Signed) && (zeros_ & ~other.zeros_) == 0 &&
         (ones_ & ~other.ones_) == 0;
}

uint8_t IntRange::compared_with(const IntRange& other, Order order) const {
  const auto overlap = [&](Order each) {
    return bounds_[raw(each)].low <= other.bounds_[raw(each)].high &&
           other.bounds_[raw(each)].low <= bounds_[raw(each)].high;
  };
  const bool may_equal = overlap(Unsigned) && overlap(Signed) &&
                         ((zeros_ & other.ones_) | (ones_ & other.zeros_)) == 0;
  const Bounds left = bounds_[raw(order)];
  const Bounds right = other.bounds_[raw(order)];
  return (left.low < right.high ? Relation::kLess : 0) | (may_equal ? Relation::kEqual : 0) |
         (left.high > right.low ? Relation::kGreater : 0);
}

IntRange IntRange::united_with(const IntRange& other) const {
  IntRange range = *this;
  for (const Order order : kOrders) {
    Bounds& bounds = range.bounds_[raw(order)];
    bounds.low = std::min(bounds.low, other.bounds_[raw(order)].low);
    bounds.high = std::max(bounds.high, other.bounds_[raw(order)].high);
  }
  range.zeros_ &= other.zeros_;
  range.ones_ &= other.ones_;
  return range;
}

IntRange IntRange::widened_by(const IntRange& other) const {
  IntRange range = *this;
  for (const Order order : kOrders) {
    Bounds& bounds = range.bounds_[raw(order)];
    if (other.bounds_[raw(order)].low < bounds.low) bounds.low = 0;
    if (other.bounds_[raw(order)].high > bounds.high) bounds.high = mask();
  }
  // A carry could change any bit above the first that is not steady.
  const uint64_t steady =
      low_bits(std::countr_one((zeros_ & other.zeros_) | (ones_ & other.ones_)));
  range.zeros_ &= steady;
  range.ones_ &= steady;
  return range.with_bits(0, 0);
}

IntRange IntRange::with_bits(uint64_t zeros, uint64_t ones) const {
  IntRange range = *this;
  range.learn_bits(zeros, ones);
  range.share_facts();
  return range;
}

IntRange IntRange::without_gaps() const {
  IntRange range = *this;
  range.zeros_ = range.ones_ = 0;
  return range.with_bits(0, 0);
}

IntRange IntRange::within_run(uint64_t start, uint64_t span) const {
  IntRange range = *this;
  for (const Order order : kOrders) {
    const uint64_t low = (start & mask()) ^ bias(order);
    if (span <= mask() - low) range.narrow(order, low, low + span);
  }
  range.share_facts();
  return range;
}

IntRange IntRange::where(Relation relation, const IntRange& other) const {
  IntRange range = *this;
  if (relation.outcomes == Relation::kEqual) {
    for (const Order order : kOrders)
      range.narrow(order, other.bounds_[raw(order)].low, other.bounds_[raw(order)].high);
    range.learn_bits(other.zeros_, other.ones_);
  } else if (relation.outcomes == (Relation::kLess | Relation::kGreater)) {
    const std::optional<uint64_t> excluded = other.only_value();
    for (const Order order : kOrders) {
      Bounds& bounds = range.bounds_[raw(order)];
      if (bounds.low == bounds.high) continue;
      if (excluded == least(order)) ++bounds.low;
      if (excluded == greatest(order)) --bounds.high;
    }
  } else {
    // Where this wraps around, the relation cannot hold at all.
    const uint64_t gap = (relation.outcomes & Relation::kEqual) != 0 ? 0 : 1;
    const Bounds limit = other.bounds_[raw(relation.order)];
    if ((relation.outcomes & Relation::kGreater) == 0)
      range.narrow(relation.order, 0, limit.high - gap);
    if ((relation.outcomes & Relation::kLess) == 0)
      range.narrow(relation.order, limit.low + gap, mask());
  }
  range.share_facts();
  return range;
}

}  // namespace spur
