#include "text/symbols.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include "text/lanes.hpp"

namespace spur::text {
namespace {

// 0 unless `name` spells a number that an id can have.
uint32_t numeric_id(std::string_view name) {
  if (!is_digit(name[0])) return 0;
  if (const uint32_t small = small_decimal(name); small != kNotSmall) return small;
  const uint64_t number = parse_number(name, kUint32).value_or(0);
  return number < UINT32_MAX ? static_cast<uint32_t>(number) : 0;
}

}  // namespace

Symbols::Symbols(const Scanner& scanner, bool preserve_numeric_ids)
    : scanner_(scanner), preserve_numeric_ids_(preserve_numeric_ids) {
  constexpr size_t kTypicalBytesPerId = 32;
  const auto expected = static_cast<uint32_t>(scanner.text().size() / kTypicalBytesPerId);
  symbols_.reserve(expected + 16);
  symbols_.push_back({{}, {}, 0});
  make_index(expected);
}

void Symbols::make_index(size_t expected) {
  const size_t size = std::bit_ceil(expected * 2 + 64);
  unused_bits_ = std::countl_zero(uint64_t{size - 1});
  index_.clear();
  index_.resize(size);
  for (uint32_t index = 1; index < symbols_.size(); ++index) {
    size_t at = place_of(symbols_[index].head);
    while (index_[at] != 0) at = next_place(at);
    index_[at] = index;
  }
}

uint32_t Symbols::find_or_add_long(std::string_view token) {
  const Symbol::Head head = {hash_name(token), UINT64_MAX};
  for (size_t at = place_of(head);; at = next_place(at)) {
    const uint32_t index = index_[at];
    if (index == 0) return add(token, head, at);
    if (symbols_[index].head.low == head.low && symbols_[index].token == token) return index;
  }
}

uint32_t Symbols::add(std::string_view token, Symbol::Head head, size_t place) {
  const std::string_view name = token.substr(1);
  if (name.empty() || !all_lanes(name, is_name_lane))
    scanner_.reject(token, "{} is not an id: only letters, digits and _ may follow %",
                    quoted(token));
  const uint32_t index = symbols_.size();
  const uint32_t id = preserve_numeric_ids_ ? numeric_id(name) : index;
  largest_id_ = std::max(largest_id_, id);
  std::construct_at(symbols_.extend(1), head, token, id);
  index_[place] = index;
  if (size_t{index} * 2 >= index_.size()) make_index(size_t{index} * 2);
  return index;
}

void Symbols::number_the_rest() {
  // There are enough free numbers below the count of symbols, so larger claims do not matter.
  Vec<bool> is_claimed(symbols_.size());
  for (const Symbol& symbol : symbols_) {
    if (symbol.id < is_claimed.size()) is_claimed[symbol.id] = true;
  }
  uint32_t next = 1;
  for (Symbol& symbol : std::span(symbols_).subspan(1)) {
    if (symbol.id != 0) continue;
    while (is_claimed[next]) ++next;
    largest_id_ = std::max(largest_id_, next);
    symbol.id = next++;
  }
}

}  // namespace spur::text
