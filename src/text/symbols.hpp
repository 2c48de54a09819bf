// The ids that assembly text names, and what the assembler has to remember about each.
#pragma once

#include "grammar/grammar.hpp"
#include "text/numbers.hpp"
#include "text/scanner.hpp"

namespace spur::text {

struct Symbol {
  enum class Role : uint8_t { Unknown, Type, Value, Import };

  // A short name, padded with nulls and with its size in the last byte; of a long one, a hash.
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

  Symbol& operator[](uint32_t index) { return symbols_.data()[index]; }

  // The index, never 0, of the symbol that `token` names. It is the scanner's, and begins with %.
  [[gnu::always_inline]] uint32_t find_or_add(std::string_view token) {
    if (token.size() >= sizeof(Symbol::Head)) return find_or_add_long(token);
    const Symbol::Head head = head_of_short(token);
    for (size_t at = place_of(head);; at = next_place(at)) {
      const uint32_t index = index_.data()[at];
      const Symbol::Head& known = symbols_.data()[index].head;
      if (((known.low ^ head.low) | (known.high ^ head.high)) == 0) return index;
      if (index == 0) return add(token, head, at);
    }
  }

  // Gives the symbols that wait for an id the lowest numbers that no name has claimed.
  void number_the_rest();
  uint32_t bound() const { return largest_id_ + 1; }

 private:
  static Symbol::Head head_of_short(std::string_view token) {
    static constexpr uint64_t kOnesThenZeros[] = {~uint64_t{0}, ~uint64_t{0}, 0, 0};
    const char* const mask = reinterpret_cast<const char*>(kOnesThenZeros) + (16 - token.size());
    return {load<uint64_t>(token.data()) & load<uint64_t>(mask),
            (load<uint64_t>(token.data() + 8) & load<uint64_t>(mask + 8)) | uint64_t{token.size()}
                                                                                << 56};
  }
  size_t place_of(Symbol::Head head) const {
    return (head.low * 0x9E3779B97F4A7C15 + head.high * 0xD6E8FEB86659FD93) >> unused_bits_;
  }
  size_t next_place(size_t at) const { return (at + 1) & (index_.size() - 1); }

  uint32_t find_or_add_long(std::string_view token);
  // `place` is the free one of the index that it is to have.
  uint32_t add(std::string_view token, Symbol::Head head, size_t place);
  void make_index(size_t expected);

  const Scanner& scanner_;
  bool preserve_numeric_ids_;
  uint32_t largest_id_ = 0;
  Vec<Symbol, 0> symbols_;
  // Open addressing, at most half full. The heads are the keys, so it needs no hashes of its own.
  Vec<uint32_t, 1024> index_;
  int unused_bits_ = 0;  // Of a hash.
};

}  // namespace spur::text
