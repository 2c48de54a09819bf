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

}  // namespace spur::inspect
