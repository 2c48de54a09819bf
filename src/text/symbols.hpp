// The ids that assembly text names, and what the assembler has to remember about each.
#pragma once

#include <algorithm>

#include "grammar/grammar.hpp"
#include "support/hash_index.hpp"
#include "text/numbers.hpp"
#include "text/scanner.hpp"

namespace spur::text {

struct Symbol {
  enum class Role : uint8_t { Unknown, Type, Value, Import };

  // The first 16 characters, padded with nulls. Most names are told apart by this alone.
  struct Head {
    uint64_t low;
    uint64_t high;
  };

  Symbol(Head first, std::string_view mention, uint32_t number)
      : head{first.low, first.high}, token(mention), id(number) {}

  Head head;
  std::string_view token;  // Its first mention, with the %.
  uint32_t id;             // 0 until number_the_rest(), for one that has to wait.
  NumberType number_type;  // What a type declares, or what a value has.
  Role role = Role::Unknown;
  ExtSet set = ExtSet::Unknown;
};

class Symbols {
 public:
  // Ids count up in order of first mention, unless numeric names are to keep their numbers.
  Symbols(const Scanner& scanner, bool preserve_numeric_ids);

  Symbol& operator[](uint32_t index) { return symbols_[index]; }

  // The index, never 0, of the symbol that `token` names. It is the scanner's, and begins with %.
  [[gnu::always_inline]] uint32_t find_or_add(std::string_view token) {
    const Symbol::Head head = head_of(token);
    const bool is_long = token.size() > sizeof head;
    const uint32_t hash = is_long ? hash_name(token) : hash_words(head.low, head.high);
    uint32_t& index = index_.find_or_add(hash, [&](uint32_t other) {
      const Symbol& symbol = symbols_[other];
      if (is_long) return symbol.token == token;
      return ((symbol.head.low ^ head.low) | (symbol.head.high ^ head.high) |
              (symbol.token.size() ^ token.size())) == 0;
    });
    if (index == 0) index = add(token);
    return index;
  }

  // Gives the symbols that wait for an id the lowest numbers that no name has claimed.
  void number_the_rest();
  uint32_t bound() const { return largest_id_ + 1; }

 private:
  static Symbol::Head head_of(std::string_view token) {
    static constexpr uint64_t kOnesThenZeros[] = {~uint64_t{0}, ~uint64_t{0}, 0, 0};
    const char* const mask =
        reinterpret_cast<const char*>(kOnesThenZeros) + (16 - std::min<size_t>(token.size(), 16));
    return {load<uint64_t>(token.data()) & load<uint64_t>(mask),
            load<uint64_t>(token.data() + 8) & load<uint64_t>(mask + 8)};
  }

  uint32_t add(std::string_view token);

  const Scanner& scanner_;
  bool preserve_numeric_ids_;
  uint32_t largest_id_ = 0;
  Vec<Symbol, 0> symbols_;
  HashIndex index_;
};

}  // namespace spur::text
