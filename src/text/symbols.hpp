// The ids that assembly text names, and what the assembler has to remember about each.
#pragma once

#include "grammar/grammar.hpp"
#include "support/hash_index.hpp"
#include "text/numbers.hpp"
#include "text/scanner.hpp"

namespace spur::text {

struct Symbol {
  enum class Role : uint8_t { Unknown, Type, Value, Import };

  std::string_view token;  // Its first mention, with the %.
  uint32_t number;         // The number that the name spells, if it is looked up by that.
  uint32_t id;             // 0 until number_the_rest(), for one that has to wait.
  NumberType number_type;  // What a type declares, or what a value has.
  Role role;
  ExtSet set;
};

class Symbols {
 public:
  // Ids count up in order of first mention, unless numeric names are to keep their numbers.
  Symbols(const Scanner& scanner, size_t text_size, bool preserve_numeric_ids);

  Symbol& operator[](uint32_t index) { return symbols_[index]; }

  // The index, never 0, of the symbol that `token` names. `token` begins with %.
  uint32_t find_or_add(std::string_view token) {
    const std::optional<uint32_t> number = as_plain_number({token.data() + 1, token.size() - 1});
    if (!number) return find_or_add_name(token);
    if (*number < by_number_.size() && by_number_[*number] != 0) return by_number_[*number];
    return find_or_add_number(token, *number);
  }

  // Gives the symbols that wait for an id the lowest numbers that no name has claimed.
  void number_the_rest();
  uint32_t bound() const { return largest_id_ + 1; }

 private:
  uint32_t find_or_add_name(std::string_view token);
  uint32_t find_or_add_number(std::string_view token, uint32_t number);
  uint32_t find_number(uint32_t number) const;
  uint32_t add(std::string_view token, uint32_t number);

  const Scanner& scanner_;
  bool preserve_numeric_ids_;
  // Larger numbers are hashed, so that no name decides how much memory is used.
  size_t dense_limit_;
  uint32_t largest_id_ = 0;
  Vec<Symbol, 0> symbols_;
  Vec<uint32_t, 0> by_number_;
  HashIndex hashed_;
};

}  // namespace spur::text
