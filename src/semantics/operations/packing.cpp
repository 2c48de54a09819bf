// Bitcasts, and the packing functions of GLSL.std.450. Lane 0 is always in the lowest bits.
#include <algorithm>
#include <cmath>

#include "semantics/operations/numbers.hpp"

namespace spur {
namespace {

using Bits = Outcome<uint64_t>;

enum class Encoding : uint8_t { Half, Unorm, Snorm };

Outcome<Numbers> bitcast(Shape shape, const Numbers& source) {
  const uint32_t step = std::min(shape.width, source.width);
  const uint32_t total = shape.width * shape.count();
  if (total != source.width * source.count() || std::max(shape.width, source.width) % step != 0)
    return kNotModelled;
  Numbers result{shape};
  for (uint32_t bit = 0; bit < total; bit += step) {
    const uint64_t piece = source.lanes[bit / source.width] >> bit % source.width & low_bits(step);
    result.lanes[bit / shape.width] |= piece << bit % shape.width;
  }
  return result;
}

double scale_of(Encoding encoding, uint32_t width) {
  return static_cast<double>(low_bits(encoding == Encoding::Snorm ? width - 1 : width));
}

Bits pack_lane(Encoding encoding, uint32_t width, uint64_t bits, FloatMode mode) {
  const std::optional<double> value = mode.read(32, bits);
  if (!value || std::isnan(*value)) return kNotModelled;
  if (encoding == Encoding::Half) {
    // Devices choose how this rounds, and whether it flushes.
    const bool rounds = mode.approximates && mode.rounding == Rounding::NearestEven;
    return FloatMode{rounds ? Rounding::NearestEven : Rounding::Unknown}.write(16, *value,
                                                                               Accuracy::Exact);
  }
  const double lowest = encoding == Encoding::Snorm ? -1 : 0;
  const double scaled = std::clamp(*value, lowest, 1.0) * scale_of(encoding, width);
  // They also choose which way a tie goes, after rounding the product to a float.
  if (std::abs(std::abs(scaled - std::trunc(scaled)) - 0.5) < 0x1p-7) return kNotModelled;
  return static_cast<uint64_t>(std::llround(scaled)) & low_bits(width);
}

Bits unpack_lane(Encoding encoding, uint32_t width, uint64_t bits, FloatMode mode) {
  if (encoding == Encoding::Half) {
    const std::optional<double> value = FloatMode().read(16, bits);
    return value && !std::isnan(*value) ? mode.write(32, *value, Accuracy::Exact) : std::nullopt;
  }
  const int64_t field =
      encoding == Encoding::Snorm ? sign_extend(bits, width) : static_cast<int64_t>(bits);
  const double value = std::max(static_cast<double>(field) / scale_of(encoding, width), -1.0);
  return mode.write(32, value, Accuracy::Approximate);
}

Outcome<Numbers> pack(Encoding encoding, Shape shape, const Numbers& source, FloatMode mode) {
  Numbers fields{{32 / source.rows, source.rows}};
  for (uint32_t lane = 0; lane < fields.rows; ++lane) {
    const Bits field = pack_lane(encoding, fields.width, source.lanes[lane], mode);
    if (!field) return kNotModelled;
    fields.lanes[lane] = *field;
  }
  return bitcast(shape, fields);
}

Outcome<Numbers> unpack(Encoding encoding, Shape shape, const Numbers& word, FloatMode mode) {
  const Outcome<Numbers> fields = bitcast({32 / shape.rows, shape.rows}, word);
  if (!fields) return kNotModelled;
  Numbers result{shape};
  for (uint32_t lane = 0; lane < shape.rows; ++lane) {
    const Bits bits = unpack_lane(encoding, fields->width, fields->lanes[lane], mode);
    if (!bits) return kNotModelled;
    result.lanes[lane] = *bits;
  }
  return result;
}

}  // namespace

Outcome<Numbers> evaluate_packing(Op op, Shape result, const Numbers& operand, FloatMode mode) {
  switch (op) {
    case Op::Bitcast:
    case Op::GlslPackDouble2x32:
    case Op::GlslUnpackDouble2x32: return bitcast(result, operand);
    case Op::GlslPackHalf2x16: return pack(Encoding::Half, result, operand, mode);
    case Op::GlslPackUnorm4x8:
    case Op::GlslPackUnorm2x16: return pack(Encoding::Unorm, result, operand, mode);
    case Op::GlslPackSnorm4x8:
    case Op::GlslPackSnorm2x16: return pack(Encoding::Snorm, result, operand, mode);
    case Op::GlslUnpackHalf2x16: return unpack(Encoding::Half, result, operand, mode);
    case Op::GlslUnpackUnorm4x8:
    case Op::GlslUnpackUnorm2x16: return unpack(Encoding::Unorm, result, operand, mode);
    case Op::GlslUnpackSnorm4x8:
    case Op::GlslUnpackSnorm2x16: return unpack(Encoding::Snorm, result, operand, mode);
    default: return kNotModelled;
  }
}

}  // namespace spur
