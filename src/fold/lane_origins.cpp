#include "fold/lane_origins.hpp"

#include "ir/more_ops.hpp"

namespace spur::fold {
namespace {

using namespace ir;

// The operand that holds a lane of `place.vector`: a lane of a vector, or a scalar. The vector is
// null if that is not known.
Place source_of(Place place) {
  const auto [vector, lane] = place;
  if (const auto insert = vector.as<Insert>()) {
    if (insert.index_count() != 1) return {};
    return insert.index(0) == lane ? Place{insert.object(), 0} : Place{insert.composite(), lane};
  }
  if (const auto shuffle = vector.as<Shuffle>()) {
    const uint32_t first_lanes = shuffle.first().type().element_count();
    if (lane >= shuffle.lane_count() || first_lanes == 0) return {};
    const uint32_t selector = shuffle.selector(lane);
    return selector < first_lanes || selector == Shuffle::kUndefinedLane
               ? Place{shuffle.first(), selector}
               : Place{shuffle.second(), selector - first_lanes};
  }
  if (vector.is(Op::CompositeConstruct, Op::ConstantComposite)) {
    uint32_t rest = lane;
    for (uint32_t i = 0; i < vector.operand_count(); ++i) {
      const Inst piece = vector.operand(i);
      if (piece.type().has_unknown_lanes()) return {};
      if (rest < piece.type().lanes()) return {piece, rest};
      rest -= piece.type().lanes();
    }
    return {};
  }
  if (vector.is(Op::CompositeConstructReplicateEXT)) return {Construct(vector).first(), 0};
  return vector.is_constant() ? Place{Constant(vector).element(lane), 0} : Place{};
}

bool trace_lane(Place start, LaneOrigin& origin) {
  const Type lane_type = start.vector.type().lane_type();
  Place place = source_of(start);
  while (place.vector && origin.places.size() < LaneOrigin::kMaxPlaces) {
    const Inst value = place.vector;
    if (value.is_undef() || place.lane == Shuffle::kUndefinedLane) {
      origin.is_undefined = true;
      return true;
    }
    if (value.type().lane_type() != lane_type || place.lane >= value.type().lanes()) return false;
    if (value.type().is_vector()) {
      origin.places.push_back(place);
      place = source_of(place);
      continue;
    }
    origin.scalar = value;
    const auto extract = value.as<Extract>();
    if (!extract || extract.index_count() != 1 || !extract.composite().type().is_vector()) break;
    place = {extract.composite(), extract.index(0)};
  }
  return origin.scalar || !origin.places.empty();
}

}  // namespace

bool trace_lanes(Inst inst, std::span<LaneOrigin> origins) {
  for (uint32_t lane = 0; lane < origins.size(); ++lane) {
    if (!trace_lane({inst, lane}, origins[lane])) return false;
  }
  return true;
}

}  // namespace spur::fold
