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
    if (budget_ == 0 || depth == kMaxDepth || value.has(Trait::NonUniform)) return {};
    --budget_;
    if (const auto load = value.as<Load>())
      return rules_.accept(load) ? place_of(load.pointer()) : Place();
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
  return variable == other.variable && std::ranges::equal(path, other.path);
}

Type Place::type() const {
  Type reached = variable.value_type();
  for (const Operand index : path) reached = reached.element(index.is_id ? 0 : index.value);
  return reached;
}

Place place_of(Inst pointer) {
  Vec<AccessChain, 4> chains;
  for (; pointer.as<AccessChain>(); pointer = chains.back().base()) {
    if (chains.size() == kMaxDepth || pointer.has(Trait::NonUniform, Trait::OtherDecoration))
      return {};
    chains.push_back(AccessChain(pointer));
  }
  Place place{pointer.as<Variable>()};
  while (!chains.empty()) {
    const AccessChain chain = chains.pop();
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
