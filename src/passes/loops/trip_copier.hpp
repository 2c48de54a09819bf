// Replaces loops by a copy of their blocks for each trip.
#pragma once

#include "analysis/loop.hpp"
#include "analysis/trip_count.hpp"

namespace spur::passes {

// Collects disjoint loops of one Cfg snapshot, last first, and then edits them in a batch.
class TripCopier {
 public:
  // A phi of images or pointers is invalid unless later passes remove it.
  TripCopier(ir::Function function, bool allows_illegal_phis)
      : function_(function), allows_illegal_phis_(allows_illegal_phis) {}

  bool can_copy(const ir::Loop& loop, ir::TripBound trips);
  void add(const ir::Loop& loop, ir::TripBound trips) { loops_.emplace_back(loop, trips); }
  // True if there was a loop.
  bool commit();

 private:
  bool is_at_nesting_limit();

  ir::Function function_;
  std::optional<uint32_t> deepest_nesting_;
  bool allows_illegal_phis_;
  std::vector<std::pair<ir::Loop, ir::TripBound>> loops_;
};

}  // namespace spur::passes
