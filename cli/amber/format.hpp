// How the items of a buffer lie in its bytes: a data type, a struct or an image format.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "amber/number.hpp"

namespace spur::cli::amber {

// One number of an item, as a script writes it.
struct Component {
  enum class Kind : uint8_t { Unsigned, Signed, Float };

  bool operator==(const Component&) const = default;

  // Nothing if `number` is of the wrong kind or does not fit.
  std::optional<uint64_t> encode(const Number& number) const;
  double value_of(uint64_t bits) const;
  std::string text_of(uint64_t bits) const;

  uint64_t load(std::span<const std::byte> item) const;
  void store(std::span<std::byte> item, uint64_t bits) const;

  Kind kind = Kind::Unsigned;
  uint32_t width = 32;
  uint32_t offset = 0;  // In bytes.
};

// Red, green, blue or alpha of a texel. In a packed format, several share a component.
struct Channel {
  enum class Encoding : uint8_t {
    UInt,
    SInt,
    SFloat,
    UFloat,
    UNorm,
    SNorm,
    UScaled,
    SScaled,
    Srgb
  };

  bool operator==(const Channel&) const = default;

  Encoding encoding;
  uint32_t width;
  uint32_t color;  // 0 for red.
  uint32_t component;
  uint32_t shift = 0;  // Within the component.
};

struct Format {
  bool operator==(const Format& other) const {
    return components == other.components && channels == other.channels && size == other.size;
  }

  std::vector<Component> components;
  std::vector<Channel> channels;  // Empty if it cannot be a texel.
  uint32_t size = 0;              // Of an item, with its padding.
  // As a member of a struct.
  uint32_t alignment = 1;
  uint32_t extent = 0;
};

enum class Layout : uint8_t { Std430, Std140 };

// A scalar, a vector or a matrix, alone or as the element of an array.
struct DataType {
  Format format(Layout layout) const;

  Component scalar;
  uint32_t rows = 1;
  uint32_t columns = 1;
  bool is_array = false;
  uint32_t matrix_stride = 0;  // 0 leaves it to the layout.
};

// As in "vec3<float>[]".
std::optional<DataType> parse_data_type(std::string_view name);
// As in "u8vec3" or "mat2".
std::optional<DataType> parse_glsl_type(std::string_view name);

}  // namespace spur::cli::amber
