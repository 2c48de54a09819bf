// Tells what unrolling a loop would leave of it, and what it would let other passes do.
#pragma once

#include "analysis/loop.hpp"
#include "analysis/trip_count.hpp"
#include "ir/side_table.hpp"

namespace spur::passes {

inline constexpr uint32_t kMaxUnrolledTrips = 4096;

enum class Gain : uint8_t {
  None,
  // A branch is decided, a local array can become values, or an operand that is better constant
  // becomes so.
  Folding,
  // An index into a local array of images or pointers becomes constant.
  LocalResource,
};

struct UnrollOutcome {
  Gain gain = Gain::None;
  uint32_t trip_size = 0;  // The instructions of one trip that do not fold.
};

// A snapshot. It looks at the whole function only when a question first needs that.
class UnrollForecast {
 public:
  UnrollForecast(const ir::Cfg& cfg, bool legalizes);

  UnrollOutcome of(const ir::Loop& loop, ir::TripBound trips);
  // The trips of the loop at `header`, if it is marked and gains by unrolling; otherwise 1.
  uint32_t copies_of(ir::Block header);
  // Past so many, a loop that has no hint cannot gain. It is 0 for most, which spares counting.
  uint32_t most_trips_unmarked(const ir::Loop& loop) const;
  // Whether the loop only fills local arrays, and so few elements are read that the trips which
  // survive take hardly more room than the loop.
  bool fills_in_vain(const ir::Loop& loop, ir::TripBound trips);

 private:
  enum class Indexing : uint8_t { Unseen, Foreseen, Variable };

  void foresee_constants();
  bool is_foreseen(ir::Inst value) const {
    return value.is_constant() || foreseen_.contains(value);
  }
  bool has_foreseen_operands(ir::Inst inst) const;
  bool has_foreseen_indexes(ir::Inst variable);
  bool has_few_accesses(ir::Inst variable);
  Gain gain_at(ir::Use use);
  Gain gain_of_index(ir::AccessChain chain);

  const ir::Cfg& cfg_;
  bool legalizes_;
  bool has_locals_ = false;
  bool has_local_resources_ = false;
  bool has_foreseen_ = false;
  // The values that are constants once every loop that may be unrolled is.
  ir::InstSet foreseen_;
  ir::SideTable<Indexing> indexing_;
  ir::SideTable<uint32_t> access_counts_;
  ir::SideTable<uint32_t> copies_;
};

}  // namespace spur::passes
