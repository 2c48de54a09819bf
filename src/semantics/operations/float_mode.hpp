// Moves floats between their bits and the doubles that the evaluator computes with, and declines
// wherever a device might be bound to give something else.
#pragma once

#include "semantics/operations/float_format.hpp"

namespace spur {

// How a computed double relates to the true result.
enum class Accuracy : uint8_t {
  Exact,
  Nearest,      // Of an operation that every device rounds correctly.
  Approximate,  // Of an operation whose last bits vary from device to device.
};

struct FloatMode {
  Rounding rounding = Rounding::NearestEven;
  bool keeps_denormals = false;
  bool approximates = false;

  std::optional<double> read(uint32_t width, uint64_t bits) const;
  std::optional<uint64_t> write(uint32_t width, double value, Accuracy accuracy) const;
};

}  // namespace spur
