#include "text/scanner.hpp"

#include <algorithm>

#include "support/bits.hpp"
#include "text/file_kind.hpp"
#include "text/lines.hpp"
#include "text/window.hpp"

namespace spur::text {

static_assert(Scanner::kWindow == WindowMarks::kSize);

Scanner::Scanner(std::string_view text) {
  if (text.size() > UINT32_MAX) fail(ErrorKind::LimitExceeded, "the text is larger than 4 GiB");
  padded_.reserve(text.size() + kWindow);
  padded_.append(text).append(kWindow, '\0');
  edges_.reserve(text.size() / 2 + 2 * kWindow);
  scan();
  // Empty tokens mark the end.
  edges_.resize(edges_.size() + 6, static_cast<uint32_t>(text.size()));
  edge_ = edges_.data();
}

void Scanner::scan() {
  const auto scan_with = [this](auto mark) {
    const size_t size = text().size();
    for (size_t at = size - without_byte_order_mark(text()).size(); at < size;) {
      at = scan_window(at, mark(&padded_[at]));
      if (padded_[at] == ';') at = skip_comment(at);
      if (padded_[at] == '"') at = skip_string(at);
    }
  };
#ifdef SPUR_HAS_AVX2
  if (best_vector_unit() == VectorUnit::Avx2)
    return run_with_avx2(
        [&] { scan_with([](const char* at) { return mark_window_with_avx2(at); }); });
#endif
  scan_with([](const char* at) { return mark_window(at); });
}

// Records the edges of a window's tokens as far as its first comment or string, and gives where it
// stopped. The length of a token, which a processor cannot predict, decides no branch.
inline size_t Scanner::scan_window(size_t at, WindowMarks marks) {
  const auto [blanks, stops] = marks;
  const size_t size = std::min<size_t>(std::countr_zero(stops), text().size() - at);
  uint64_t changes = (blanks ^ (blanks << 1 | (is_in_token() ? 0 : 1))) & low_bits(size);
  edges_.reserve(edges_.size() + kWindow);
  uint32_t* edge = edges_.extend_within_capacity(std::popcount(changes));
  // What a group writes beyond the last edge is never read.
  constexpr size_t kGroup = 8;
  constexpr uint64_t kLastLane = uint64_t{1} << (kWindow - 1);
  for (; changes != 0; edge += kGroup) {
    for (size_t i = 0; i < kGroup; ++i, changes &= changes - 1)
      edge[i] = static_cast<uint32_t>(at + std::countr_zero(changes | kLastLane));
  }
  return at + size;
}

[[gnu::noinline]] size_t Scanner::skip_comment(size_t at) {
  if (is_in_token()) edges_.push_back(at);
  return at + first_line(text().substr(at)).size();
}

[[gnu::noinline]] size_t Scanner::skip_string(size_t at) {
  if (!is_in_token()) edges_.push_back(at);
  for (size_t quote = at; (quote = text().find('"', quote + 1)) != std::string_view::npos;) {
    const size_t backslashes = quote - 1 - text().find_last_not_of('\\', quote - 1);
    if (backslashes % 2 == 0) return quote + 1;
  }
  reject(text().substr(at), "this string has no closing quote");
}

bool Scanner::is_name(std::string_view part) {
  for (size_t at = 0; at < part.size(); at += kLaneCount) {
    const size_t legal = std::countr_one(matching_lanes(part.data() + at, is_name_lane));
    if (legal < std::min(kLaneCount, part.size() - at)) return false;
  }
  return !part.empty();
}

std::string_view Scanner::take_prefix(size_t size) {
  if (size >= peek().size()) return take();
  const std::string_view taken = peek().substr(0, size);
  edge_[0] += size;
  return taken;
}

Position position_in(std::string_view text, size_t index) {
  const std::string_view before = without_byte_order_mark(text.substr(0, index));
  return {.line = count_line_ends(before),
          .column = before.size() - (before.find_last_of("\r\n") + 1),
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
