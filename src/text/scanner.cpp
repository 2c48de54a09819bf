#include "text/scanner.hpp"

#include <algorithm>

#include "text/file_kind.hpp"

namespace spur::text {
namespace {

const char* find(const char* first, const char* last, char wanted) {
  const void* found = std::memchr(first, wanted, last - first);
  return found ? static_cast<const char*>(found) : last;
}

}  // namespace

Scanner::Scanner(std::string_view text)
    : begin_(text.data()),
      end_(begin_ + text.size()),
      next_(skip_blanks(without_byte_order_mark(text).data())) {
  advance();
}

std::string_view Scanner::take_prefix(size_t size) {
  if (size >= token_.size()) return take();
  const std::string_view taken = token_.substr(0, size);
  token_.remove_prefix(size);
  return taken;
}

const char* Scanner::skip_blanks_and_comments(const char* at) const {
  while (at != end_ && (is_space(*at) || *at == ';'))
    at = *at == ';' ? find(at, end_, '\n') : at + 1;
  return at;
}

const char* Scanner::find_token_end(const char* at) const {
  for (; at != end_ && !is_space(*at) && *at != ';'; ++at) {
    if (*at == '"') at = find_closing_quote(at);
  }
  return at;
}

const char* Scanner::find_closing_quote(const char* opening) const {
  for (const char* quote = opening;;) {
    quote = find(quote + 1, end_, '"');
    if (quote == end_) reject({opening, 1}, "this string has no closing quote");
    const char* escapes = quote;
    while (escapes[-1] == '\\') --escapes;
    if ((quote - escapes) % 2 == 0) return quote;
  }
}

Position position_in(std::string_view text, size_t index) {
  const std::string_view before = without_byte_order_mark(text.substr(0, index));
  return {.line = static_cast<size_t>(std::ranges::count(before, '\n')),
          .column = before.size() - (before.rfind('\n') + 1),
          .index = index};
}

std::string quoted(std::string_view token) {
  constexpr size_t kLongest = 60;
  if (token.empty()) return "the end of the text";
  std::string shown = "'";
  for (const char c : token.substr(0, kLongest)) {
    const bool is_printable = c >= ' ' && c <= '~';
    shown += is_printable ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<uint8_t>(c));
  }
  return shown + (token.size() > kLongest ? "...'" : "'");
}

}  // namespace spur::text
