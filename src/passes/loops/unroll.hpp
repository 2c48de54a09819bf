#pragma once

#include <optional>

#include "analysis/built_in_ranges.hpp"
#include "analysis/loop.hpp"
#include "analysis/trip_count.hpp"

namespace spur::passes {

// Which loops with a constant bound on their trips are unrolled.
enum class Unrolling : uint8_t {
  // Those that leave before their body runs a second time.
  Shrinking,
  // Also those marked Unroll that are short or let something fold, and those that fill a local
  // array of which little is read. The others keep their hint for the driver.
  Gainful,
  // Also those that may stand between the module and a resource, however much that adds.
  Legalizing,
  // Exactly those marked Unroll.
  Marked,
};

// Unrolls the loops that only ranges show to run at most once, such as one that starts at the
// invocation's index and steps by the workgroup's size.
bool unroll_single_trips(ir::Function function, ir::BuiltInRanges& built_ins);

class UnrollForecast;

// Fully unrolls loops, within one budget for all the functions that it is given.
class LoopUnroller {
 public:
  explicit LoopUnroller(Unrolling unrolling) : unrolling_(unrolling) {}

  // Of nested loops it takes one level per call, the innermost that it wants.
  bool run(ir::Function function);

 private:
  enum class Verdict : uint8_t { Unroll, Keep, KeepWholeNest };
  struct Budget {
    uint64_t limit;
    uint64_t spent = 0;
    bool allows(uint64_t more) const { return spent + more <= limit; }
  };
  struct Budgets {
    Budget copies;  // What is made, which takes memory.
    Budget growth;  // What is expected to remain.
  };

  Verdict judge_marked(const ir::Loop& loop, ir::TripBound trips, UnrollForecast& forecast);
  Verdict judge_unmarked(const ir::Loop& loop, ir::TripBound trips, UnrollForecast& forecast);
  bool spend_on_copies(const ir::Loop& loop, uint64_t copies);
  Budgets& budgets(ir::Module& module);

  Unrolling unrolling_;
  std::optional<Budgets> budgets_;
};

}  // namespace spur::passes
