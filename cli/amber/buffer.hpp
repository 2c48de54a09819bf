// The BUFFER and IMAGE declarations.
#pragma once

#include <filesystem>

#include "amber/structs.hpp"

namespace spur::cli::amber {

struct Buffer {
  // The components of all items count as one list of values.
  size_t value_count() const { return bytes.size() / format.size * format.components.size(); }
  const Component& component_of(size_t value) const {
    return format.components[value % format.components.size()];
  }
  size_t item_offset(size_t value) const { return value / format.components.size() * format.size; }
  uint64_t bits_of(size_t value) const {
    return component_of(value).load(std::span(bytes).subspan(item_offset(value)));
  }
  void set(size_t value, uint64_t bits) {
    component_of(value).store(std::span(bytes).subspan(item_offset(value)), bits);
  }

  std::string name;
  Format format;
  std::vector<std::byte> bytes;
  std::array<uint32_t, 3> size = {0, 1, 1};  // In items.
  // The bytes are those of one level and one sample.
  uint32_t levels = 1;
  uint32_t samples = 1;
};

// Reads what follows the keyword. Files are looked for in `folder`.
Buffer parse_buffer(Words& words, Names<Struct>& structs, const std::filesystem::path& folder);

// Refuses a size past the limit. New bytes are 0.
void resize(Buffer& buffer, const Words& words, double bytes);

Number take_number(Words& words);
uint64_t take_bits(Words& words, const Component& component);

}  // namespace spur::cli::amber
