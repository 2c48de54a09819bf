#include "output.hpp"

#include <algorithm>

#include "inspect/printable.hpp"
#include "platform/files.hpp"
#include "support/failure.hpp"
#include "support/path.hpp"
#include "text/file_kind.hpp"
#include "text/inst_printer.hpp"

namespace spur::cli {
namespace {

std::string printable_with_colors(std::string_view text) {
  using namespace text;
  constexpr std::string_view kColors[] = {kPlain, kRed, kGreen, kYellow, kBlue, kGrey};
  std::string shown;
  while (!text.empty()) {
    const auto* color = std::ranges::find_if(kColors, [&](auto c) { return text.starts_with(c); });
    const bool is_color = color != std::end(kColors);
    const std::string_view part = text.substr(0, is_color ? color->size() : text.find('\x1b', 1));
    shown += is_color ? std::string(part) : inspect::printable_lines(part);
    text.remove_prefix(part.size());
  }
  return shown;
}

}  // namespace

void protect_source(const std::string& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(to_path(path), absent)) return;
  if (!text::is_source_text(platform::read_file(path))) return;
  fail(
      ErrorKind::InvalidArgument,
      "'{}' holds source text, which the output would replace; write elsewhere, or name it with -o",
      path);
}

platform::OutputFile named_or_default(const std::optional<std::string>& path) {
  if (!path) protect_source(kDefaultOutput);
  return platform::OutputFile(path.value_or(kDefaultOutput));
}

void write_module(const platform::OutputFile& output, std::span<const uint32_t> words) {
  if (output.is_terminal())
    fail(ErrorKind::InvalidArgument,
         "a binary module cannot be shown on a terminal; name a file, or pipe it to 'spur dis'");
  output.write(std::as_bytes(words));
}

void write_text(const platform::OutputFile& output, std::string_view text) {
  if (!output.is_terminal()) return output.write(std::as_bytes(std::span(text)));
  const std::string shown = printable_with_colors(text);
  output.write(std::as_bytes(std::span(shown)));
}

}  // namespace spur::cli
