#include "amber/structs.hpp"

#include "semantics/layout.hpp"

namespace spur::cli::amber {
namespace {

constexpr uint32_t kMostBytes = 1 << 16;

uint32_t take_bytes(Words& words) {
  const uint32_t bytes = words.take_count("a number of bytes");
  if (bytes > kMostBytes) words.fail("a struct may have at most {} bytes", kMostBytes);
  return bytes;
}

void append(Words& words, Format& whole, const Format& member, std::optional<uint32_t> offset) {
  const auto start =
      offset.value_or(static_cast<uint32_t>(round_up(whole.extent, member.alignment)));
  if (start < whole.extent) words.fail("the member overlaps the one before it");
  whole.extent = start + member.extent;
  if (whole.extent > kMostBytes) words.fail("a struct may have at most {} bytes", kMostBytes);
  whole.alignment = std::max(whole.alignment, member.alignment);
  for (Component component : member.components) {
    component.offset += start;
    whole.components.push_back(component);
  }
}

void read_member(Words& words, Names<Struct>& structs, Struct& whole) {
  std::optional<DataType> type = parse_data_type(words.peek());
  const Struct* inner = type ? nullptr : &structs.take(words);
  if (type) words.take("");
  words.take("the member's name");
  std::optional<uint32_t> offset;
  uint32_t array_stride = 0;
  while (!words.peek().empty()) {
    if (words.accept("OFFSET")) {
      offset = take_bytes(words);
    } else if (type && type->is_array && words.accept("ARRAY_STRIDE")) {
      array_stride = take_bytes(words);
    } else if (type && type->columns > 1 && words.accept("MATRIX_STRIDE")) {
      type->matrix_stride = take_bytes(words);
      if (type->matrix_stride < type->rows * type->scalar.width / 8)
        words.fail("the columns overlap");
    } else {
      words.unexpected("OFFSET, or the stride of an array or a matrix");
    }
  }
  for (size_t i = 0; i < whole.size(); ++i) {
    Format member = type ? type->format(static_cast<Layout>(i)) : (*inner)[i];
    member.extent = std::max(member.extent, array_stride);
    append(words, whole[i], member, offset);
  }
}

}  // namespace

Struct parse_struct(Words& words, Names<Struct>& structs) {
  const uint32_t stride = words.accept("STRIDE") ? take_bytes(words) : 0;
  Struct whole = {Format(), Format{.alignment = 16}};
  for (words.end_line(); !words.accept_end();) read_member(words, structs, whole);
  if (whole[0].components.empty()) words.fail("the struct has no members");
  if (stride != 0 && stride < whole[0].extent) words.fail("the members do not fit in the stride");
  for (Format& format : whole)
    format.size = format.extent =
        stride != 0 ? std::max(stride, format.extent)
                    : static_cast<uint32_t>(round_up(format.extent, format.alignment));
  return whole;
}

}  // namespace spur::cli::amber
