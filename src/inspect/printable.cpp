#include "inspect/printable.hpp"

#include <fmt/core.h>

namespace spur::inspect {

std::string printable(std::string_view text) {
  const std::string quoted = fmt::format("{:?}", text);
  std::string shown;
  // Without the quotation marks, neither they nor backslashes need an escape.
  for (size_t at = 1; at + 1 < quoted.size(); ++at) {
    if (quoted[at] == '\\' && (quoted[at + 1] == '\\' || quoted[at + 1] == '"')) ++at;
    shown += quoted[at];
  }
  return shown;
}

std::string printable_lines(std::string_view text) {
  std::string shown;
  for (size_t end; (end = text.find_first_of("\n\t")) != std::string_view::npos;) {
    const size_t kept = end != 0 && text.substr(end - 1, 2) == "\r\n" ? end - 1 : end;
    (shown += printable(text.substr(0, kept))) += text.substr(kept, end + 1 - kept);
    text.remove_prefix(end + 1);
  }
  return shown + printable(text);
}

}  // namespace spur::inspect
