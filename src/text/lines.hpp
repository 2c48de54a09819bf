// The lines of a text file, which end in LF, CRLF or CR.
#pragma once

#include <algorithm>
#include <string_view>

namespace spur::text {

// Without its end.
inline std::string_view first_line(std::string_view text) {
  return {text.begin(), std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; })};
}

// The same, and removes the line and its end from `text`.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = first_line(text);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
  return line;
}

inline size_t count_line_ends(std::string_view text) {
  size_t count = 0;
  for (; first_line(text).size() != text.size(); take_line(text)) ++count;
  return count;
}

inline std::string_view trimmed(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  return line.substr(0, line.find_last_not_of(" \t") + 1);
}

}  // namespace spur::text
