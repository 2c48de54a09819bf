// The unit of every value: one number, Boolean, pointer or handle. A composite is a run of cells.
#pragma once

#include <cstdint>
#include <string>

#include "semantics/operations/float_format.hpp"

namespace spur::execute {

struct Scalar {
  enum class Kind : uint8_t {
    None,
    Bool,
    Unsigned,
    Signed,
    Float,
    OtherFloat,  // bfloat16 and the narrower encodings, which are only moved around.
    Pointer,
    Handle,  // An image, a sampler, a ray query and the like.
  };

  uint32_t bytes() const { return (width + 7U) / 8; }
  bool is_float() const { return kind == Kind::Float; }
  bool is_integer() const { return kind == Kind::Unsigned || kind == Kind::Signed; }

  Kind kind = Kind::None;
  uint8_t width = 0;
};

enum Flaw : uint32_t {
  kUndefined = 1,
  kOutOfBounds = 2,  // Of a pointer, which is harmless until it is used.
};

struct Cell {
  bool is_defined() const { return flaws == 0; }

  uint64_t bits = 0;  // Zero-extended.
  uint32_t flaws = 0;
  // Of a pointer into a matrix: twice its stride, plus one if it is row-major.
  uint32_t matrix_layout = 0;
};

inline constexpr Cell kUndefinedCell{.flaws = kUndefined};

double to_real(uint64_t bits, uint32_t width);
uint64_t from_real(double value, uint32_t width, Rounding rounding = Rounding::NearestEven);

// As a person would write it.
std::string to_text(Cell cell, Scalar scalar);

// Thrown to end a run before its time.
struct Halt {
  enum class Reason : uint8_t { UndefinedBehaviour, OutOfSteps, Unsupported };

  Reason reason;
  std::string message;
  // The machine fills these in on the way out.
  uint32_t instruction = UINT32_MAX;
  uint32_t invocation = 0;
};

[[noreturn]] void undefined_behaviour(std::string message);
[[noreturn]] void unsupported(std::string message);

// A well-mixed function of both, for all that is seeded.
constexpr uint64_t mix(uint64_t state, uint64_t value) {
  uint64_t bits = (state ^ value) * 0x9E3779B97F4A7C15 + value;
  bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93;
  return (bits ^ bits >> 29) + 0x2545F4914F6CDD1D;
}

// From 0 up to 1.
constexpr double to_fraction(uint64_t random) {
  return static_cast<double>(random >> 11) * 0x1p-53;
}

}  // namespace spur::execute
