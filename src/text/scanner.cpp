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

Scanner::Scanner(std::string_view text) {
  padded_.reserve(text.size() + kWindow);
  padded_.append(text).append(kWindow, '\0');
  end_ = padded_.data() + text.size();
  next_ = skip_blanks_and_comments(without_byte_order_mark(this->text()).data());
  advance();
}

bool Scanner::is_name(std::string_view part) {
  const auto is_legal = [](Lanes c) {
    const Lanes lower = c | ('a' - 'A');
    return ((lower >= 'a') & (lower <= 'z')) | ((c >= '0') & (c <= '9')) | (c == '_');
  };
  for (size_t at = 0; at < part.size(); at += sizeof(Lanes)) {
    const size_t legal = std::countr_one(bits_of(is_legal(load<Lanes>(part.data() + at))));
    if (legal < std::min(sizeof(Lanes), part.size() - at)) return false;
  }
  return !part.empty();
}

std::string_view Scanner::take_prefix(size_t size) {
  if (size >= token_.size()) return take();
  const std::string_view taken = token_.substr(0, size);
  token_.remove_prefix(size);
  return taken;
}

void Scanner::advance_from(const char* at) {
  while (at != end_ && !is_space(*at) && *at != ';') {
    at = (*at == '"' ? find_closing_quote(at) : at) + 1;
    at += std::countr_zero(find_stops(at) | uint64_t{1} << kWindow);
  }
  token_ = {next_, at};
  next_ = skip_blanks_and_comments(at);
}

const char* Scanner::skip_blanks_and_comments(const char* at) const {
  for (;;) {
    at += std::countr_one(find_blanks(at));
    if (*at != ';' && !is_space(*at)) return at;
    at = *at == ';' ? find(at, end_, '\n') : at + 1;
  }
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
