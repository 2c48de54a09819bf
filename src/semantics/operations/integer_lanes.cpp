#include <algorithm>
#include <bit>

#include "semantics/operations/lanes.hpp"

namespace spur {
namespace {

using Bits = Outcome<uint64_t>;

Bits evaluate_logical(Op op, bool left, bool right) {
  switch (op) {
    case Op::LogicalNot: return !left;
    case Op::LogicalAnd: return left && right;
    case Op::LogicalOr: return left || right;
    case Op::LogicalEqual: return left == right;
    case Op::LogicalNotEqual: return left != right;
    default: return kNotModelled;
  }
}

Bits divide_signed(Op op, uint32_t width, int64_t left, int64_t right) {
  const int64_t smallest = sign_extend(uint64_t{1} << (width - 1), width);
  if (right == 0 || (left == smallest && right == -1)) return kUndefinedBehaviour;
  if (op == Op::SDiv) return left / right;
  const int64_t remainder = left % right;
  const bool takes_other_sign = op == Op::SMod && remainder != 0 && (remainder < 0) != (right < 0);
  return takes_other_sign ? remainder + right : remainder;
}

uint64_t reverse_bits(uint64_t bits, uint32_t width) {
  uint64_t reversed = 0;
  for (uint32_t i = 0; i < width; ++i) reversed = reversed << 1 | (bits >> i & 1);
  return reversed;
}

// -1 if there is none.
int64_t highest_bit(uint64_t bits) { return 63 - std::countl_zero(bits); }

// The bits above `width` are arbitrary.
Bits evaluate_unmasked(Op op, uint32_t width, uint64_t left, uint64_t right) {
  const int64_t signed_left = sign_extend(left, width);
  const int64_t signed_right = sign_extend(right, width);
  switch (op) {
    case Op::SNegate: return 0 - left;
    case Op::IAdd: return left + right;
    case Op::ISub: return left - right;
    case Op::IMul: return left * right;
    case Op::UDiv: return right != 0 ? Bits(left / right) : kUndefinedBehaviour;
    case Op::UMod: return right != 0 ? Bits(left % right) : kUndefinedBehaviour;
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod: return divide_signed(op, width, signed_left, signed_right);

    case Op::Not: return ~left;
    case Op::BitwiseAnd: return left & right;
    case Op::BitwiseOr: return left | right;
    case Op::BitwiseXor: return left ^ right;
    case Op::ShiftLeftLogical: return right < width ? Bits(left << right) : kUndefinedValue;
    case Op::ShiftRightLogical: return right < width ? Bits(left >> right) : kUndefinedValue;
    case Op::ShiftRightArithmetic:
      return right < width ? Bits(signed_left >> right) : kUndefinedValue;
    case Op::BitReverse: return reverse_bits(left, width);
    case Op::BitCount: return std::popcount(left);

    case Op::IEqual: return left == right;
    case Op::INotEqual: return left != right;
    case Op::ULessThan: return left < right;
    case Op::ULessThanEqual: return left <= right;
    case Op::UGreaterThan: return left > right;
    case Op::UGreaterThanEqual: return left >= right;
    case Op::SLessThan: return signed_left < signed_right;
    case Op::SLessThanEqual: return signed_left <= signed_right;
    case Op::SGreaterThan: return signed_left > signed_right;
    case Op::SGreaterThanEqual: return signed_left >= signed_right;

    case Op::GlslSAbs: return signed_left < 0 ? 0 - left : left;
    case Op::GlslSSign: return std::clamp<int64_t>(signed_left, -1, 1);
    case Op::GlslUMin: return std::min(left, right);
    case Op::GlslUMax: return std::max(left, right);
    case Op::GlslSMin: return std::min(signed_left, signed_right);
    case Op::GlslSMax: return std::max(signed_left, signed_right);
    case Op::GlslFindILsb: return highest_bit(left & (0 - left));
    case Op::GlslFindUMsb: return highest_bit(left);
    case Op::GlslFindSMsb: return highest_bit(signed_left < 0 ? ~signed_left : signed_left);
    default: return kNotModelled;
  }
}

template <typename Integer>
Bits clamp(Integer value, Integer low, Integer high) {
  return low <= high ? Bits(std::clamp(value, low, high)) : kUndefinedValue;
}

// The last two operands are the field's offset and size.
Bits evaluate_bit_field(Op op, std::span<const Lane> operands) {
  const auto [base, width] = operands[0];
  const uint64_t offset = operands[operands.size() - 2].bits;
  const uint64_t count = operands.back().bits;
  if (offset > width || count > width - offset) return kUndefinedValue;
  if (count == 0) return op == Op::BitFieldInsert ? base : 0;
  const uint64_t mask = low_bits(count) << offset;
  if (op == Op::BitFieldInsert) return (base & ~mask) | (operands[1].bits << offset & mask);
  const uint64_t field = (base & mask) >> offset;
  return op == Op::BitFieldSExtract ? sign_extend(field, count) : field;
}

Bits evaluate_unmasked(Op op, std::span<const Lane> operands) {
  const auto as_unsigned = [&](size_t i) { return operands[i].bits; };
  const auto as_signed = [&](size_t i) { return sign_extend(operands[i].bits, operands[i].width); };
  if (op == Op::UConvert) return as_unsigned(0);
  if (op == Op::SConvert) return as_signed(0);
  if (operands.size() <= 2)
    return evaluate_integer(op, operands[0].width, operands[0].bits, operands.back().bits);
  switch (op) {
    case Op::Select: return as_unsigned(as_unsigned(0) != 0 ? 1 : 2);
    case Op::GlslUClamp: return clamp(as_unsigned(0), as_unsigned(1), as_unsigned(2));
    case Op::GlslSClamp: return clamp(as_signed(0), as_signed(1), as_signed(2));
    case Op::BitFieldInsert:
    case Op::BitFieldSExtract:
    case Op::BitFieldUExtract: return evaluate_bit_field(op, operands);
    default: return kNotModelled;
  }
}

Bits masked(Bits bits, uint32_t width) { return bits ? Bits(*bits & low_bits(width)) : bits; }

}  // namespace

Bits evaluate_integer(Op op, uint32_t width, uint64_t left, uint64_t right) {
  if (const Bits logical = evaluate_logical(op, left != 0, right != 0)) return logical;
  if (width == 0 || width > 64) return kNotModelled;
  return masked(evaluate_unmasked(op, width, left, right), width);
}

std::pair<uint64_t, uint64_t> evaluate_extended(Op op, uint32_t width, uint64_t x, uint64_t y) {
  const uint64_t mask = low_bits(width);
  if (op == Op::IAddCarry) return {(x + y) & mask, ((x + y) & mask) < x};
  if (op == Op::ISubBorrow) return {(x - y) & mask, x < y};
  uint64_t high = x * y >> width % 64;
  if (width > 32) {
    const uint64_t middle =
        (x >> 32) * (y & UINT32_MAX) + ((x & UINT32_MAX) * (y & UINT32_MAX) >> 32);
    const uint64_t other = (x & UINT32_MAX) * (y >> 32) + (middle & UINT32_MAX);
    high = (x >> 32) * (y >> 32) + (middle >> 32) + (other >> 32);
  }
  if (op == Op::SMulExtended)
    high -= (sign_extend(x, width) < 0 ? y : 0) + (sign_extend(y, width) < 0 ? x : 0);
  return {x * y & mask, high & mask};
}

Bits evaluate_integer_lane(Op op, uint32_t result_width, std::span<const Lane> operands) {
  return masked(evaluate_unmasked(op, operands), result_width);
}

}  // namespace spur
