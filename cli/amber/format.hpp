// How the items of a buffer lie in its bytes: a data type or an image format.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "amber/number.hpp"

namespace spur::cli::amber {

struct Component {
  enum class Kind : uint8_t { Unsigned, Signed, Float, UnsignedNormalized, SignedNormalized };

  bool operator==(const Component&) const = default;
  bool is_signed() const { return kind == Kind::Signed || kind == Kind::SignedNormalized; }

  // Nothing if `number` is of the wrong kind or does not fit.
  std::optional<uint64_t> encode(const Number& number) const;
  double value_of(uint64_t bits) const;
  std::string text_of(uint64_t bits) const;
  // To and from the 32 bits that a shader sees in an image.
  uint32_t to_texel(uint64_t bits) const;
  uint64_t from_texel(uint32_t texel) const;

  uint64_t load(std::span<const std::byte> item) const;
  void store(std::span<std::byte> item, uint64_t bits) const;

  Kind kind = Kind::Unsigned;
  uint32_t width = 32;
  uint32_t offset = 0;   // In bytes.
  uint32_t channel = 0;  // 0 for red.
};

struct Format {
  bool operator==(const Format&) const = default;

  std::vector<Component> components;
  uint32_t size = 0;  // Of an item, with its padding.
};

// As in "vec3<float>[]" or "R8G8B8A8_UNORM". Packed formats are not known.
std::optional<Format> parse_format(std::string_view name, bool is_std140 = false);

}  // namespace spur::cli::amber
