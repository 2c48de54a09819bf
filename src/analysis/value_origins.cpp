#include "analysis/value_origins.hpp"

#include <algorithm>

namespace spur::ir {
namespace {

constexpr uint32_t kMaxDepth = 32;

bool takes_leading_lanes(Shuffle shuffle) {
  for (uint32_t lane = 0; lane < shuffle.lane_count(); ++lane) {
    if (shuffle.selector(lane) != lane) return false;
  }
  return shuffle.lane_count() <= shuffle.first().type().lanes();
}

class OriginFinder {
 public:
  OriginFinder(const OriginRules& rules, uint32_t& budget) : rules_(rules), budget_(budget) {}

  Place find(Inst value, uint32_t depth) {
    if (budget_ == 0 || depth == kMaxDepth) return {};
    --budget_;
    // A handle needs that decoration on each step to its use.
    const bool is_handle = value.type().has(Trait::Opaque, Trait::LogicalPointer);
    if (is_handle && value.has(Trait::NonUniform)) return {};
    if (const auto load = value.as<Load>()) {
      const Place place = rules_.accept(load) ? place_of(load.pointer()) : Place();
      return is_handle && place.is_non_uniform ? Place() : place;
    }
    if (value.is(Op::Bitcast) && have_same_lane_bits(value.type(), Unary(value).input().type()))
      return find(Unary(value).input(), depth + 1);
    if (const auto copy = value.as<Copy>()) return find(copy.source(), depth + 1);
    if (value.is(Op::Phi, Op::Select) && rules_.choose) {
      const Inst chosen = rules_.choose(value);
      return chosen ? find(chosen, depth + 1) : Place();
    }
    if (const auto shuffle = value.as<Shuffle>())
      return takes_leading_lanes(shuffle) ? find(shuffle.first(), depth + 1) : Place();
    if (const auto extract = value.as<Extract>()) {
      Place place = find(extract.composite(), depth + 1);
      place.path.append(extract.indexes());
      return place;
    }
    const bool lists_elements =
        value.is(Op::CompositeConstruct) && value.operand_count() == value.type().element_count();
    return lists_elements ? common_parent(value, depth) : Place();
  }

 private:
  Place common_parent(Inst construct, uint32_t depth) {
    Place whole;
    for (uint32_t i = 0; i < construct.operand_count(); ++i) {
      Place part = find(construct.operand(i), depth + 1);
      if (!part || part.path.empty() || part.path.pop() != literal(i)) return {};
      if (i == 0) whole = part;
      if (part != whole) return {};
    }
    return whole;
  }

  const OriginRules& rules_;
  uint32_t& budget_;
};

}  // namespace

bool Place::operator==(const Place& other) const {
  return root == other.root && is_non_uniform == other.is_non_uniform &&
         std::ranges::equal(path, other.path);
}

Type Place::type() const {
  Type reached = root_type();
  for (const Operand index : path) reached = reached.element(index.is_id ? 0 : index.value);
  return reached;
}

bool have_same_lane_bits(Type a, Type b) {
  const auto is_number = [](Type type) { return type.lane_type().is(Op::TypeInt, Op::TypeFloat); };
  return is_number(a) && is_number(b) && a.lanes() == b.lanes() &&
         a.lane_type().width() == b.lane_type().width();
}

Place place_of(Inst pointer) {
  Vec<AccessChain, 4> chains;
  for (; pointer.as<AccessChain>(); pointer = chains.back().base()) {
    if (chains.size() == kMaxDepth || pointer.has(Trait::OtherDecoration)) return {};
    chains.push_back(AccessChain(pointer));
  }
  const bool is_address = pointer.type().is(Op::TypePointer) &&
                          pointer.type().storage() == StorageClass::PhysicalStorageBuffer;
  if (!pointer.is(Op::Variable) && !is_address) return {};
  Place place{pointer};
  while (!chains.empty()) {
    const AccessChain chain = chains.pop();
    place.is_non_uniform |= chain.has(Trait::NonUniform);
    for (uint32_t level = 0; level < chain.index_count(); ++level) {
      const std::optional<uint32_t> known = index_value(chain.index(level));
      place.path.push_back(known ? literal(*known) : Operand(chain.index(level)));
    }
  }
  return place;
}

Place origin_of(Inst value, const OriginRules& rules, uint32_t& budget) {
  return OriginFinder(rules, budget).find(value, 0);
}

}  // namespace spur::ir
