// Makes a vector in the fewest instructions, from wherever its lanes came from. A rewrite always
// drops an operand for ones that are farther back, so rewriting ends.
#include <algorithm>

#include "fold/lane_origins.hpp"
#include "fold/rewrites.hpp"
#include "ir/builder.hpp"

namespace spur::fold {
namespace {

using namespace ir;

constexpr uint32_t kMaxRegroupedLanes = 4;

bool is_only_used_by(Inst value, Inst user) {
  for (const Use use : value.uses()) {
    if (use.user() != user) return false;
  }
  return true;
}

// How many instructions die if `inst` comes to need only `kept`.
uint32_t count_freed(Inst inst, const OperandList& kept) {
  Vec<Inst> freed = {inst};
  for (uint32_t next = 0; next < freed.size() && freed.size() <= 2 * kMaxRegroupedLanes; ++next) {
    const Inst user = freed[next];
    user.for_each_id([&](Inst operand) {
      if (only_moves_lanes(operand) && !kept.contains(operand) && !freed.contains(operand) &&
          is_only_used_by(operand, user))
        freed.push_back(operand);
    });
  }
  return freed.size() - 1;
}

// Consecutive lanes of a construct.
struct Piece {
  Inst source;  // Null if undefined.
  uint32_t first;
  uint32_t count;
  bool is_whole;  // Otherwise an extract or a shuffle must pick the lanes from the source.
};

class Regrouper {
 public:
  explicit Regrouper(Inst inst)
      : inst_(inst), type_(inst.type()), lanes_(origins_, type_.lanes()) {}

  Inst run() {
    if (!trace_lanes(inst_, lanes_)) return {};
    if (all_lanes([](const LaneOrigin& lane) { return lane.is_undefined; }))
      return inst_.module().undef(type_);
    if (all_lanes([](const LaneOrigin& lane) { return lane.scalar.is_constant(); }))
      return constant_lanes({});
    if (const Inst same = find_vector(0, lanes_.size())) return same;
    const bool is_rewritten = as_shuffle() || as_insert() || as_construct() ||
                              as_shuffle_with_constant() || as_picked_pieces();
    return is_rewritten ? inst_ : Inst();
  }

 private:
  template <typename Test>
  bool all_lanes(Test test) const {
    return std::all_of(lanes_.begin(), lanes_.end(), test);
  }

  // The farthest vector that is these lanes, apart from lane `except` and undefined ones.
  Inst find_vector(uint32_t first, uint32_t count, uint32_t except = UINT32_MAX) const {
    const auto matters = [&](uint32_t i) { return i != except && !lanes_[first + i].is_undefined; };
    uint32_t probe = 0;
    while (probe < count && !matters(probe)) ++probe;
    if (probe == count) return {};
    const auto& places = lanes_[first + probe].places;
    for (uint32_t depth = places.size(); depth-- > 0;) {
      const Inst vector = places[depth].vector;
      bool fits = vector.type().lanes() == count;
      for (uint32_t i = probe; fits && i < count; ++i)
        fits = !matters(i) || lanes_[first + i].is_at({vector, i});
      if (fits) return vector;
    }
    return {};
  }

  // Lanes that are not constants get `filler`.
  Inst constant_lanes(Inst filler) const {
    OperandList elements;
    for (const LaneOrigin& lane : lanes_)
      elements.push_back(lane.scalar.is_constant() ? lane.scalar : filler);
    return inst_.module().composite_constant(type_, elements);
  }

  bool drops_an_operand(const OperandList& operands) const {
    bool drops = false;
    inst_.for_each_id([&](Inst old) { drops |= !operands.contains(old); });
    return drops;
  }
  bool try_rewrite(Op op, const OperandList& operands) const {
    return drops_an_operand(operands) && rewritten(inst_, op, operands);
  }

  // Takes each lane from its farthest place, or from its nearest if that is in `stop`.
  bool try_shuffle(Inst stop) const {
    Inst sources[2];
    OperandList operands(2, literal(0));
    for (const LaneOrigin& lane : lanes_) {
      if (lane.is_undefined) {
        operands.push_back(literal(Shuffle::kUndefinedLane));
        continue;
      }
      if (lane.places.empty()) return false;
      const Place place = lane.places[0].vector == stop ? lane.places[0] : lane.places.back();
      const bool is_second = sources[0] && sources[0] != place.vector;
      if (is_second && sources[1] && sources[1] != place.vector) return false;
      sources[is_second ? 1 : 0] = place.vector;
      operands.push_back(literal(place.lane + (is_second ? sources[0].type().lanes() : 0)));
    }
    operands[0] = sources[0];
    operands[1] = sources[1] ? sources[1] : sources[0];
    return try_rewrite(Op::VectorShuffle, operands);
  }
  bool as_shuffle() const {
    if (try_shuffle({})) return true;
    if (inst_.is(Op::CompositeConstruct)) return false;
    return try_shuffle(Binary(inst_).right()) || try_shuffle(Binary(inst_).left());
  }

  bool as_insert() const {
    for (uint32_t lane = 0; lane < lanes_.size(); ++lane) {
      const Inst base = lanes_[lane].scalar ? find_vector(0, lanes_.size(), lane) : Inst();
      if (base && try_rewrite(Op::CompositeInsert, {lanes_[lane].scalar, base, literal(lane)}))
        return true;
    }
    return false;
  }

  // The longest piece that is at hand; failing that, with `may_pick`, the longest that can be made.
  Piece piece_at(uint32_t first, bool may_pick) const {
    const LaneOrigin& lane = lanes_[first];
    if (lane.is_undefined) return {{}, first, 1, true};
    const auto rest = static_cast<uint32_t>(lanes_.size()) - first;
    for (uint32_t count = first == 0 ? rest - 1 : rest; count > 1; --count) {
      if (const Inst vector = find_vector(first, count)) return {vector, first, count, true};
    }
    if (!may_pick || lane.places.empty() || lane.scalar.is_constant())
      return {lane.scalar, first, 1, static_cast<bool>(lane.scalar)};
    const Inst source = lane.places.back().vector;
    uint32_t count = 1;
    while (count < rest && !lanes_[first + count].places.empty() &&
           lanes_[first + count].places.back().vector == source)
      ++count;
    if (count == 1 && lane.scalar) return {lane.scalar, first, 1, true};
    return {source, first, count, false};
  }

  Inst make_piece(const Piece& piece) const {
    if (piece.is_whole)
      return piece.source ? piece.source : inst_.module().undef(type_.lane_type());
    OperandList operands(piece.count == 1 ? 1 : 2, piece.source);
    for (const LaneOrigin& lane : lanes_.subspan(piece.first, piece.count))
      operands.push_back(literal(lane.places.back().lane));
    const Type type = inst_.module().vector_type(type_.lane_type(), piece.count);
    return Builder::before(inst_).make(piece.count == 1 ? Op::CompositeExtract : Op::VectorShuffle,
                                       type, operands);
  }

  bool try_construct(bool may_pick) const {
    ShortList<Piece, kMaxRegroupedLanes> pieces;
    OperandList sources;
    uint32_t added = 0;
    for (uint32_t lane = 0; lane < lanes_.size(); lane += pieces.back().count) {
      const Piece piece = piece_at(lane, may_pick);
      if (!piece.is_whole && !may_pick) return false;
      pieces.push_back(piece);
      if (piece.source) sources.push_back(piece.source);
      if (!piece.is_whole) ++added;
    }
    const bool needs_undef = sources.size() != pieces.size();
    if (pieces.size() < 2 || !drops_an_operand(sources)) return false;
    if ((added != 0 || needs_undef) && count_freed(inst_, sources) <= added) return false;
    OperandList operands;
    for (const Piece& piece : pieces) operands.push_back(make_piece(piece));
    return static_cast<bool>(rewritten(inst_, Op::CompositeConstruct, operands));
  }
  bool as_construct() const { return try_construct(false); }
  bool as_picked_pieces() const { return try_construct(true); }

  // The constant is new, so this must free more than one instruction.
  bool as_shuffle_with_constant() const {
    Inst source;
    Inst filler;
    for (const LaneOrigin& lane : lanes_) {
      if (lane.scalar.is_constant()) {
        filler = lane.scalar;
      } else if (!lane.is_undefined) {
        if (lane.places.empty() || (source && source != lane.places.back().vector)) return false;
        source = lane.places.back().vector;
      }
    }
    if (!source || !filler || count_freed(inst_, {source}) < 2) return false;
    OperandList operands = {source, constant_lanes(filler)};
    for (uint32_t i = 0; i < lanes_.size(); ++i) {
      const LaneOrigin& lane = lanes_[i];
      const bool is_from_source = !lane.scalar.is_constant() && !lane.is_undefined;
      operands.push_back(
          literal(is_from_source ? lane.places.back().lane : source.type().lanes() + i));
    }
    return static_cast<bool>(rewritten(inst_, Op::VectorShuffle, operands));
  }

  Inst inst_;
  Type type_;
  LaneOrigin origins_[kMaxRegroupedLanes];
  std::span<LaneOrigin> lanes_;
};

// Most vectors are made straight from values that were computed or loaded.
bool is_worth_tracing(Inst inst) {
  bool found = false;
  inst.for_each_id([&](Inst operand) {
    found |= only_moves_lanes(operand) || operand.is_undef() ||
             (operand.type().is_vector() &&
              (operand.is_constant() || operand.is(Op::CompositeConstructReplicateEXT)));
  });
  const auto shuffle = inst.as<Shuffle>();
  if (found || !shuffle) return found;
  return shuffle.first() != shuffle.second() || shuffle.first().type() == inst.type();
}

}  // namespace

Inst regroup_lanes(Inst inst) {
  const Type type = inst.type();
  if (!type.is_vector() || type.lanes() > kMaxRegroupedLanes || !has_constants(type) ||
      !is_worth_tracing(inst))
    return {};
  return Regrouper(inst).run();
}

}  // namespace spur::fold
