#include "amber/words.hpp"

#include "amber/number.hpp"

namespace spur::cli::amber {
namespace {

constexpr std::string_view kSpaces = " \t\r";
constexpr std::string_view kWordEnds = " \t\r\n#";

std::string_view from(std::string_view text, size_t at) {
  return text.substr(std::min(at, text.size()));
}
std::string_view without_indent(std::string_view text) {
  return from(text, text.find_first_not_of(kSpaces));
}
std::string_view first_word(std::string_view text) {
  return text.substr(0, text.find_first_of(kWordEnds));
}

}  // namespace

std::string_view Words::take_line() {
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_ = from(rest_, line.size() + 1);
  line_ += rest_.empty() ? 0 : 1;
  return line;
}

bool Words::skip_blank_lines() {
  while (peek().empty() && !rest_.empty()) take_line();
  return !rest_.empty();
}

std::string_view Words::peek() {
  rest_ = without_indent(rest_);
  while (rest_.starts_with('\\') && without_indent(rest_.substr(1)).starts_with('\n')) {
    take_line();
    rest_ = without_indent(rest_);
  }
  return first_word(rest_);
}

bool Words::accept(std::string_view word) {
  if (peek() != word) return false;
  rest_.remove_prefix(word.size());
  return true;
}

void Words::unexpected(std::string_view wanted) {
  const std::string_view word = peek();
  if (word.empty()) fail("expected {} before the end of the line", wanted);
  fail("expected {}, but found '{}'", wanted, word);
}

void Words::expect(std::string_view word) {
  if (!accept(word)) unexpected(word);
}

std::string_view Words::take(std::string_view what) {
  const std::string_view word = peek();
  if (word.empty()) unexpected(what);
  rest_.remove_prefix(word.size());
  return word;
}

uint32_t Words::take_count(std::string_view what) {
  const std::optional<Number> number = parse_number(peek());
  if (!number || !number->integer || *number->integer > UINT32_MAX) unexpected(what);
  take(what);
  return static_cast<uint32_t>(*number->integer);
}

void Words::end_line() {
  if (!peek().empty()) unexpected("the end of the line");
}

bool Words::accept_end() {
  if (!skip_blank_lines()) fail("an END is missing");
  return accept("END");
}

std::string_view Words::take_text() {
  end_line();
  const size_t opening_line = line_;
  take_line();
  const std::string_view all = rest_;
  while (!rest_.empty()) {
    const std::string_view text = all.substr(0, all.size() - rest_.size());
    const std::string_view line = without_indent(rest_);
    if (first_word(line) == "END" && first_word(without_indent(line.substr(3))).empty()) {
      rest_ = line.substr(3);
      return text;
    }
    take_line();
  }
  throw ScriptError{opening_line, "an END is missing"};
}

std::string_view Words::take_section() {
  end_line();
  take_line();
  const std::string_view all = rest_;
  // GLSL's attributes have two brackets.
  while (!rest_.empty() && (!rest_.starts_with('[') || rest_.starts_with("[["))) take_line();
  return all.substr(0, all.size() - rest_.size());
}

}  // namespace spur::cli::amber
