#include "execute/cell.hpp"

#include <fmt/core.h>

#include <bit>

namespace spur::execute {

double to_real(uint64_t bits, uint32_t width) {
  if (width == 32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return width == 64 ? std::bit_cast<double>(bits) : FloatFormat(width).decode(bits);
}

uint64_t from_real(double value, uint32_t width, Rounding rounding) {
  if (width == 64) return std::bit_cast<uint64_t>(value);
  if (width == 32 && rounding == Rounding::NearestEven)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  return FloatFormat(width).encode(value, rounding).value_or(0);
}

std::string to_text(Cell cell, Scalar scalar) {
  if (!cell.is_defined()) return "undefined";
  switch (scalar.kind) {
    case Scalar::Kind::Bool: return cell.bits != 0 ? "true" : "false";
    case Scalar::Kind::Unsigned: return std::to_string(cell.bits);
    case Scalar::Kind::Signed: return std::to_string(sign_extend(cell.bits, scalar.width));
    case Scalar::Kind::Float: {
      const double value = to_real(cell.bits, scalar.width);
      return scalar.width == 64 ? fmt::format("{}", value)
                                : fmt::format("{}", static_cast<float>(value));
    }
    default: return fmt::format("{:#x}", cell.bits);
  }
}

void undefined_behaviour(std::string message) {
  throw Halt{Halt::Reason::UndefinedBehaviour, std::move(message)};
}

void unsupported(std::string message) { throw Halt{Halt::Reason::Unsupported, std::move(message)}; }

}  // namespace spur::execute
