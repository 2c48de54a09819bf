#include "amber/buffer.hpp"

#include <algorithm>
#include <bit>

#include "amber/png.hpp"
#include "amber/texels.hpp"
#include "platform/files.hpp"
#include "support/path.hpp"

namespace spur::cli::amber {
namespace {

void fit_to_size(Buffer& buffer, const Words& words) {
  const auto [width, height, depth] = buffer.size;
  resize(buffer, words, static_cast<double>(buffer.format.size) * width * height * depth);
}

uint64_t encode(const Words& words, const Component& component, const Number& number) {
  const std::optional<uint64_t> bits = component.encode(number);
  if (!bits) words.fail("{} is not an integer of {} bits", number.real, component.width);
  return *bits;
}

// A buffer without a size gets that of its values.
void set_values(Buffer& buffer, const Words& words, std::span<const uint64_t> values) {
  const size_t per_item = buffer.format.components.size();
  if (buffer.size[0] == 0) {
    buffer.size[0] = static_cast<uint32_t>((values.size() + per_item - 1) / per_item);
    fit_to_size(buffer, words);
  } else if (values.size() != buffer.value_count()) {
    words.fail("'{}' holds {} values, but is given {}", buffer.name, buffer.value_count(),
               values.size());
  }
  for (size_t i = 0; i < values.size(); ++i) buffer.set(i, values[i]);
}

void read_data(Buffer& buffer, Words& words) {
  std::vector<uint64_t> values;
  while (!words.accept_end())
    values.push_back(take_bits(words, buffer.component_of(values.size())));
  set_values(buffer, words, values);
}

void read_series(Buffer& buffer, Words& words, bool has_step) {
  Number number = take_number(words);
  if (has_step) words.expect("INC_BY");
  const Number step = has_step ? take_number(words) : Number{0, 0};
  if (buffer.size[0] == 0) words.fail("'{}' needs a size before its values", buffer.name);
  for (size_t i = 0; i < buffer.value_count(); ++i) {
    const Component& component = buffer.component_of(i);
    if (i != 0 && has_step) {
      number.real += step.real;
      number.integer = number.integer && step.integer
                           ? std::optional((*number.integer + *step.integer) &
                                           ~uint64_t{0} >> (64 - component.width))
                           : std::nullopt;
    }
    buffer.set(i, encode(words, component, number));
  }
}

void set_bytes(Buffer& buffer, const Words& words, std::span<const std::byte> bytes) {
  fit_to_size(buffer, words);
  if (bytes.size() != buffer.bytes.size())
    words.fail("the {} bytes of the file are not whole items of '{}'", bytes.size(), buffer.name);
  std::ranges::copy(bytes, buffer.bytes.begin());
}

// The file decides the size, whatever the script has said.
void read_file(Buffer& buffer, Words& words, const std::filesystem::path& folder) {
  const bool is_text = words.accept("TEXT");
  const bool is_binary = !is_text && words.accept("BINARY");
  if (!is_text && !is_binary) words.accept("PNG");
  const std::string name(words.take("a file's name"));
  const std::string contents = platform::read_file((folder / to_path(name)).string());
  if (!is_text && !is_binary) {
    const Picture picture = read_png(contents);
    buffer.size = {picture.width, picture.height, 1};
    return set_bytes(buffer, words, std::as_bytes(std::span(picture.rgba)));
  }
  if (buffer.size[1] == 1 && buffer.size[2] == 1)
    buffer.size[0] = is_text ? 0 : static_cast<uint32_t>(contents.size() / buffer.format.size);
  if (is_binary) return set_bytes(buffer, words, std::as_bytes(std::span(contents)));
  std::vector<uint64_t> values;
  try {
    for (Words file(contents); file.skip_blank_lines();)
      values.push_back(take_bits(file, buffer.component_of(values.size())));
  } catch (const ScriptError& error) {
    words.fail("{}:{}: {}", name, error.line, error.message);
  }
  set_values(buffer, words, values);
}

Format take_format(Words& words, Names<Struct>& structs) {
  const auto take_layout = [&] {
    return !words.accept("STD430") && words.accept("STD140") ? Layout::Std140 : Layout::Std430;
  };
  if (structs.has(words.peek())) {
    const Struct& formats = structs.take(words);
    return formats[static_cast<size_t>(take_layout())];
  }
  const std::string_view name = words.take("a type");
  const Layout layout = take_layout();
  if (const std::optional<DataType> type = parse_data_type(name)) return type->format(layout);
  const std::optional<Format> format = parse_image_format(name);
  if (!format) words.fail("there is no type or format '{}'", name);
  return *format;
}

// These come in any order.
void read_shape(Buffer& buffer, Words& words, Names<Struct>& structs) {
  for (;;) {
    if (words.accept("DATA_TYPE") || words.accept("FORMAT")) {
      buffer.format = take_format(words, structs);
    } else if (words.accept("SIZE") || words.accept("WIDTH")) {
      buffer.size[0] = words.take_count("a size");
    } else if (words.accept("HEIGHT")) {
      buffer.size[1] = words.take_count("a height");
    } else if (words.accept("DEPTH")) {
      buffer.size[2] = words.take_count("a depth");
    } else if (words.accept("MIP_LEVELS")) {
      buffer.levels = words.take_count("a count");
      if (buffer.levels - 1 >= 32) words.fail("an image has from 1 to 32 levels");
    } else if (words.accept("SAMPLES")) {
      buffer.samples = words.take_count("a count");
      if (!std::has_single_bit(buffer.samples) || buffer.samples > 64)
        words.fail("the number of samples must be a power of two up to 64");
    } else if (!words.accept("DIM_1D") && !words.accept("DIM_2D") && !words.accept("DIM_3D")) {
      return;
    }
  }
}

}  // namespace

void resize(Buffer& buffer, const Words& words, double bytes) {
  if (bytes > 64 << 20) words.fail("'{}' is larger than the limit of 64 MB", buffer.name);
  buffer.bytes.resize(static_cast<size_t>(bytes));
}

Number take_number(Words& words) {
  const std::optional<Number> number = parse_number(words.peek());
  if (!number) words.unexpected("a number");
  words.take("a number");
  return *number;
}

uint64_t take_bits(Words& words, const Component& component) {
  return encode(words, component, take_number(words));
}

Buffer parse_buffer(Words& words, Names<Struct>& structs, const std::filesystem::path& folder) {
  Buffer buffer{.name = std::string(words.take("a name"))};
  read_shape(buffer, words, structs);
  if (buffer.format.size == 0) words.unexpected("DATA_TYPE or FORMAT");
  fit_to_size(buffer, words);
  if (words.accept("DATA")) {
    read_data(buffer, words);
  } else if (words.accept("FILL")) {
    read_series(buffer, words, false);
  } else if (words.accept("SERIES_FROM")) {
    read_series(buffer, words, true);
  } else if (words.accept("FILE")) {
    read_file(buffer, words, folder);
    read_shape(buffer, words, structs);
    fit_to_size(buffer, words);
  }
  return buffer;
}

}  // namespace spur::cli::amber
