#include "text/symbols.hpp"

#include <algorithm>

namespace spur::text {

Symbols::Symbols(const Scanner& scanner, size_t text_size, bool preserve_numeric_ids)
    : scanner_(scanner), preserve_numeric_ids_(preserve_numeric_ids), dense_limit_(text_size / 4) {
  const auto expected = static_cast<uint32_t>(text_size / 48);
  symbols_.reserve(expected + 16);
  symbols_.push_back({});
  by_number_.resize(expected);
  hashed_.reset(expected / 4);
}

uint32_t Symbols::find_or_add_name(std::string_view token) {
  const std::string_view name = token.substr(1);
  if (preserve_numeric_ids_ && !name.empty() && is_digit(name[0])) {
    const std::optional<uint64_t> number = parse_number(name, kUint32);
    // A number that no id can have is a name like any other.
    if (number > 0 && number < UINT32_MAX)
      return find_or_add_number(token, static_cast<uint32_t>(*number));
  }
  uint32_t& index = hashed_.find_or_add(
      hash_name(token), [&](uint32_t other) { return symbols_[other].token == token; });
  if (index != 0) return index;
  if (name.empty() || !std::ranges::all_of(name, [](char c) { return is_name_character(c); }))
    scanner_.reject(token, "{} is not an id: only letters, digits and _ may follow %",
                    quoted(token));
  return index = add(token, 0);
}

uint32_t Symbols::find_or_add_number(std::string_view token, uint32_t number) {
  const bool is_dense = number < dense_limit_;
  if (is_dense && number >= by_number_.size()) by_number_.resize(size_t{number} + 64);
  uint32_t& index = is_dense ? by_number_[number]
                             : hashed_.find_or_add(hash_combine(0, number), [&](uint32_t other) {
                                 return symbols_[other].number == number;
                               });
  if (index == 0) index = add(token, number);
  return index;
}

uint32_t Symbols::find_number(uint32_t number) const {
  if (number < dense_limit_) return number < by_number_.size() ? by_number_[number] : 0;
  return hashed_.find(hash_combine(0, number),
                      [&](uint32_t other) { return symbols_[other].number == number; });
}

uint32_t Symbols::add(std::string_view token, uint32_t number) {
  const uint32_t index = symbols_.size();
  const uint32_t id = preserve_numeric_ids_ ? number : index;
  largest_id_ = std::max(largest_id_, id);
  *symbols_.extend(1) = {.token = token, .number = number, .id = id};
  return index;
}

void Symbols::number_the_rest() {
  uint32_t next = 1;
  for (uint32_t index = 1; index < symbols_.size(); ++index) {
    if (symbols_[index].id != 0) continue;
    while (find_number(next) != 0) ++next;
    largest_id_ = std::max(largest_id_, next);
    symbols_[index].id = next++;
  }
}

}  // namespace spur::text
