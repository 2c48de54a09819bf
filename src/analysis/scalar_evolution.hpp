// Integers as linear functions of how many trips each loop has made.
#pragma once

#include "analysis/loop.hpp"

namespace spur::ir {

// A constant plus a sum of multiples of symbols, modulo 2^width. A symbol that is a loop header
// stands for the number of finished trips; any other is a value that could not be taken apart.
struct Affine {
  struct Term {
    Inst symbol;
    int64_t factor;
    bool operator==(const Term&) const = default;
  };

  bool operator==(const Affine& other) const;
  // Adds `scale` times `other`, which has the same width.
  void add(const Affine& other, int64_t scale);
  // Removes the symbol's term and returns its factor, or 0 if it has none.
  int64_t take(Inst symbol);
  bool is_invariant_in(const Loop& loop) const;

  uint32_t width = 0;
  int64_t constant = 0;  // Sign-extended, as are the factors.
  Vec<Term, 4> terms;    // In the order of their handles; no factor is 0.
};

// `value` is a scalar integer of up to 64 bits. It looks at a bounded number of instructions.
Affine evolution_of(Inst value);
inline bool has_evolution(Inst value) {
  return value.type().is_int() && value.type().width() <= 64;
}

// What each trip adds to `counter`, or 0 unless that is a constant.
inline int64_t step_of(Phi counter) {
  return has_evolution(counter) ? evolution_of(counter).take(counter.block()) : 0;
}

// A condition is `initial` for the first `length` trips, and then the opposite for at least
// `next_length`. Both are 1 or more.
struct Phases {
  bool initial;
  int64_t length;
  int64_t next_length;
};

// Empty unless `condition` compares counters of up to 32 bits with constant starts and steps, and
// changes before either wraps around.
std::optional<Phases> phases_of(Inst condition, const Loop& loop);

// How often `test` stays in the loop, if that is a constant.
std::optional<int64_t> constant_trips(const Loop& loop, LoopTest test);
// How often `block` runs before the loop ends, if that is known.
std::optional<int64_t> runs_of(Block block, const Loop& loop);
// A bound on the same, for a loop that ends at all. INT64_MAX if there is none.
int64_t most_trips(const Loop& loop, LoopTest test);
// Whether two loops have leading tests and certainly run equally often.
bool have_equal_trips(const Loop& first, const Loop& second);

}  // namespace spur::ir
