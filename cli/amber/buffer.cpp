#include "amber/buffer.hpp"

#include <algorithm>

#include "support/path.hpp"
#include "support/platform.hpp"

namespace spur::cli::amber {
namespace {

constexpr double kMostBytes = 64 << 20;

void resize(Buffer& buffer, const Words& words) {
  const auto [width, height, depth] = buffer.size;
  const double bytes = static_cast<double>(buffer.format.size) * width * height * depth;
  if (bytes > kMostBytes) words.fail("'{}' is larger than the limit of 64 MB", buffer.name);
  buffer.bytes.resize(static_cast<size_t>(bytes));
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
    resize(buffer, words);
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

void read_file(Buffer& buffer, Words& words, const std::filesystem::path& folder) {
  const bool is_text = words.accept("TEXT");
  if (!is_text && !words.accept("BINARY")) words.unexpected("TEXT or BINARY");
  const std::string name(words.take("a file's name"));
  const std::string contents = platform::read_file((folder / to_path(name)).string());
  if (!is_text) {
    if (contents.size() != buffer.bytes.size())
      words.fail("'{}' holds {} bytes, but '{}' has {}", buffer.name, buffer.bytes.size(), name,
                 contents.size());
    std::ranges::copy(std::as_bytes(std::span(contents)), buffer.bytes.begin());
    return;
  }
  std::vector<uint64_t> values;
  try {
    for (Words file(contents); file.skip_blank_lines();)
      values.push_back(take_bits(file, buffer.component_of(values.size())));
  } catch (const ScriptError& error) {
    words.fail("{}:{}: {}", name, error.line, error.message);
  }
  set_values(buffer, words, values);
}

void read_format(Buffer& buffer, Words& words) {
  if (!words.accept("DATA_TYPE") && !words.accept("FORMAT"))
    words.unexpected("DATA_TYPE or FORMAT");
  const std::string_view name = words.take("a type");
  const bool is_std140 = !words.accept("STD430") && words.accept("STD140");
  const std::optional<Format> format = parse_format(name, is_std140);
  if (!format) words.fail("the type '{}' is not supported", name);
  buffer.format = *format;
}

void read_size(Buffer& buffer, Words& words) {
  for (;;) {
    if (words.accept("SIZE") || words.accept("WIDTH")) {
      buffer.size[0] = words.take_count("a size");
    } else if (words.accept("HEIGHT")) {
      buffer.size[1] = words.take_count("a height");
    } else if (words.accept("DEPTH")) {
      buffer.size[2] = words.take_count("a depth");
    } else if (words.accept("MIP_LEVELS") || words.accept("SAMPLES")) {
      if (words.take_count("a count") != 1)
        words.fail("images with several levels or samples are not supported");
    } else if (!words.accept("DIM_1D") && !words.accept("DIM_2D") && !words.accept("DIM_3D")) {
      return resize(buffer, words);
    }
  }
}

}  // namespace

Number take_number(Words& words) {
  const std::optional<Number> number = parse_number(words.peek());
  if (!number) words.unexpected("a number");
  words.take("a number");
  return *number;
}

uint64_t take_bits(Words& words, const Component& component) {
  return encode(words, component, take_number(words));
}

Buffer parse_buffer(Words& words, const std::filesystem::path& folder) {
  Buffer buffer{.name = std::string(words.take("a name"))};
  read_format(buffer, words);
  read_size(buffer, words);
  if (words.accept("DATA")) {
    read_data(buffer, words);
  } else if (words.accept("FILL")) {
    read_series(buffer, words, false);
  } else if (words.accept("SERIES_FROM")) {
    read_series(buffer, words, true);
  } else if (words.accept("FILE")) {
    read_file(buffer, words, folder);
  }
  return buffer;
}

}  // namespace spur::cli::amber
