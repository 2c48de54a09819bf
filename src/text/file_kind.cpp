#include "text/file_kind.hpp"

#include <algorithm>

#include "support/failure.hpp"
#include "text/characters.hpp"

namespace spur::text {
namespace {

using namespace std::string_view_literals;

constexpr size_t kSniffedBytes = 16;

bool is_source_code(std::string_view text) {
  const std::string_view first(std::ranges::find_if_not(text, is_space), text.end());
  constexpr std::string_view kOpenings[] = {"#",      "//",        "/*",     "void ",
                                            "layout", "precision", "uniform"};
  return std::ranges::any_of(kOpenings, [&](auto opening) { return first.starts_with(opening); });
}

}  // namespace

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

bool is_utf16(std::string_view contents) {
  if (contents.starts_with("\xFF\xFE") || contents.starts_with("\xFE\xFF")) return true;
  // Without a byte-order mark, ASCII leaves exactly every other byte null.
  const std::string_view start = contents.substr(0, kSniffedBytes);
  const auto both_or_neither_null = [](char a, char b) { return (a == 0) == (b == 0); };
  return start.size() >= 4 &&
         std::ranges::adjacent_find(start, both_or_neither_null) == start.end();
}

bool is_binary(std::string_view contents) {
  const std::string_view start = contents.substr(0, 4);
  return !start.empty() &&
         ("\x03\x02\x23\x07"sv.starts_with(start) || "\x07\x23\x02\x03"sv.starts_with(start));
}

bool is_source_text(std::string_view contents) {
  if (is_binary(contents)) return false;
  const std::string_view text = without_byte_order_mark(contents);
  const std::string_view first(std::ranges::find_if_not(text, is_space), text.end());
  constexpr std::string_view kOpenings[] = {";", "Op", "%", "!", "0x", "0X", "x", "X", "03", "07"};
  return is_utf16(contents) || is_source_code(text) ||
         std::ranges::any_of(kOpenings, [&](auto opening) { return first.starts_with(opening); });
}

void reject_unless_assembly(std::string_view contents) {
  if (is_binary(contents)) fail(ErrorKind::InvalidText, "this is a SPIR-V binary, not assembly");
  if (is_utf16(contents)) fail(ErrorKind::InvalidText, "this is UTF-16 text; save it as UTF-8");
  if (is_source_code(without_byte_order_mark(contents)))
    fail(ErrorKind::InvalidText, "this looks like GLSL or HLSL source; compile it to SPIR-V first");
}

}  // namespace spur::text
