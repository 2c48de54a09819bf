// Traces each lane of a vector back through the instructions that only move lanes around.
#pragma once

#include "fold/constants.hpp"
#include "support/short_list.hpp"

namespace spur::fold {

inline bool only_moves_lanes(ir::Inst inst) {
  return inst.is(Op::CompositeConstruct, Op::CompositeExtract, Op::CompositeInsert,
                 Op::VectorShuffle);
}

// One lane of a vector.
struct Place {
  ir::Inst vector;
  uint32_t lane;
};

// Everywhere that one lane's value is to be had.
struct LaneOrigin {
  static constexpr uint32_t kMaxPlaces = 8;

  bool is_at(Place wanted) const {
    for (const Place& place : places) {
      if (place.vector == wanted.vector && place.lane == wanted.lane) return true;
    }
    return false;
  }

  ShortList<Place, kMaxPlaces> places;  // The nearest first.
  ir::Inst scalar;                      // The farthest, or null.
  bool is_undefined = false;
};

// Fills in one origin for each lane of `inst`. False if `inst` is not well formed.
bool trace_lanes(ir::Inst inst, std::span<LaneOrigin> origins);

}  // namespace spur::fold
