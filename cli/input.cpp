#include "input.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "binary/view.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "support/failure.hpp"
#include "support/path.hpp"
#include "text/file_kind.hpp"
#include "text/lines.hpp"

namespace spur::cli {
namespace {

// A large shader is likely to grow by inlining, and a typical one needs next to nothing. What is
// not used costs only addresses.
size_t memory_for(uint64_t file_size) {
  constexpr uint64_t kLargeShader = 16 << 10;
  constexpr uint64_t kPerByte = 10;
  constexpr uint64_t kForGrowth = 32 << 20;
  return file_size < kLargeShader ? 0 : file_size * kPerByte + kForGrowth;
}

// Counts from 1, and gives 0 for the header. The words need not decode.
size_t instruction_number(std::span<const uint32_t> words, size_t index) {
  size_t number = 0;
  for (size_t at = binary::kHeaderWords; at <= index && at < words.size(); ++number) {
    const uint32_t count =
        (words[0] == binary::kMagic ? words[at] : binary::byte_swap(words[at])) >> 16;
    at = count == 0 ? words.size() : at + count;
  }
  return number;
}

std::string_view line_of(std::string_view text, size_t line) {
  for (; line > 0; --line) text::take_line(text);
  return text::first_line(text);
}

// Every byte shows as one printable character, so the caret lines up and a terminal is safe.
std::string excerpt(std::string_view line, std::optional<size_t> column) {
  constexpr size_t kContext = 100;
  const size_t at = std::min(column.value_or(0), line.size());
  const size_t first = at - std::min(at, kContext);
  std::string shown(line.substr(first, kContext * 2));
  std::ranges::replace(shown, '\t', ' ');
  std::ranges::replace_if(
      shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return column ? fmt::format("  {}\n  {:>{}}\n", shown, '^', at - first + 1) : "  " + shown + "\n";
}

}  // namespace

std::string read_text(const std::string& path) {
  const std::string contents = platform::read_file(path);
  if (text::is_utf16(contents))
    fail(ErrorKind::InvalidArgument, "'{}' is UTF-16 text; save it as UTF-8", path);
  if (contents.find('\0') != std::string::npos)
    fail(ErrorKind::InvalidArgument, "'{}' is not a text file", path);
  return std::string(text::without_byte_order_mark(contents));
}

std::vector<std::string> read_lines(const std::string& path) {
  const std::string contents = read_text(path);
  std::vector<std::string> lines;
  for (std::string_view rest = contents; !rest.empty();) {
    const std::string_view line = text::trimmed(text::take_line(rest));
    if (!line.empty()) lines.emplace_back(line);
  }
  return lines;
}

Input::Input(const std::string& path) : name_(path == "-" ? "<stdin>" : path) {
  std::error_code error;
  if (const uint64_t size = std::filesystem::file_size(to_path(path), error); !error)
    platform::expect_memory_use(memory_for(size));
  contents_ = platform::read_file(path);
  if (contents_.empty()) throw InputError{.message = "the file is empty", .place = name_};
}

bool Input::is_text() const { return !contents_.empty() && !text::is_binary(contents_); }

std::span<const uint32_t> Input::read_module(std::optional<TargetEnv> env) {
  words_ = check(spur::read_module(contents_, {.env = env, .preserve_numeric_ids = true}));
  if (!is_text()) std::string().swap(contents_);
  return words_;
}

InputError Input::locate(const Diagnostic& diagnostic) const {
  const Position& at = diagnostic.position;
  InputError error{.message = diagnostic.message, .place = name_};
  if (diagnostic.kind == ErrorKind::InvalidText && is_text())
    return locate_in_text(error, at.line, at.column);
  if (at.index == 0) return error;

  error.line = instruction_number(words_, at.index);
  // Only an error needs the lines, so only an error pays for them.
  std::vector<uint32_t> lines;
  if (is_text() && assemble(contents_, {.instruction_lines = &lines})) {
    const bool has_line = error.line != 0 && error.line <= lines.size();
    return has_line ? locate_in_text(error, lines[error.line - 1], {}) : error;
  }
  error.place += fmt::format(": word {}", at.index);
  return error;
}

InputError Input::locate_in_text(InputError error, size_t line,
                                 std::optional<size_t> column) const {
  error.line = line + 1;
  error.place += fmt::format(":{}", line + 1) + (column ? fmt::format(":{}", *column + 1) : "");
  error.excerpt = excerpt(line_of(text::without_byte_order_mark(contents_), line), column);
  return error;
}

}  // namespace spur::cli
