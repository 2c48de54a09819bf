#include "text/scanner.hpp"

#include <algorithm>
#include <array>

#include "support/bits.hpp"
#include "text/file_kind.hpp"
#include "text/lines.hpp"
#include "text/window.hpp"

namespace spur::text {

static_assert(Scanner::kWindow == WindowMarks::kSize);

namespace {

// For each value of a byte.
struct SetBits {
  std::array<std::array<uint32_t, 8>, 256> places;
  std::array<uint8_t, 256> counts;
};

constexpr SetBits kSetBits = [] {
  SetBits all = {};
  for (uint32_t byte = 0; byte < all.counts.size(); ++byte) {
    for (uint32_t rest = byte; rest != 0; rest &= rest - 1)
      all.places[byte][all.counts[byte]++] = std::countr_zero(rest);
  }
  return all;
}();

void write_group(uint32_t* __restrict edges, const uint32_t* __restrict places, uint32_t offset) {
  for (size_t i = 0; i < 8; ++i) edges[i] = offset + places[i];
}

}  // namespace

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
      const auto [blanks, stops] = mark(&padded_[at]);
      // As a branch, this lets the processor begin the next window before this one is known.
      if (stops == 0 && size - at >= kWindow) {
        at += record_edges(at, blanks, kWindow);
        continue;
      }
      at += record_edges(at, blanks, std::min<size_t>(std::countr_zero(stops), size - at));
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

// For the first `size` characters of a window, and gives that. The length of a token, which a
// processor cannot predict, decides no branch.
inline size_t Scanner::record_edges(size_t at, uint64_t blanks, size_t size) {
  const uint64_t changes = (blanks ^ (blanks << 1 | (is_in_token() ? 0 : 1))) & low_bits(size);
  edges_.reserve(edges_.size() + kWindow);
  uint32_t* const first = edges_.end();
  uint32_t* edge = first;
  // What a group writes beyond its last edge is never read.
  for (uint32_t lane = 0; lane < kWindow; lane += 8) {
    const auto byte = static_cast<uint8_t>(changes >> lane);
    write_group(edge, kSetBits.places[byte].data(), static_cast<uint32_t>(at + lane));
    edge += kSetBits.counts[byte];
  }
  edges_.extend_within_capacity(static_cast<uint32_t>(edge - first));
  return size;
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
