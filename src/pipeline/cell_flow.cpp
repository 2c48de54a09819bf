#include "pipeline/cell_flow.hpp"

#include "analysis/legality.hpp"
#include "pipeline/interface.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

constexpr uint32_t kMostSteps = 64;

struct Span {
  bool contains(uint32_t cell) const { return cell - first < count; }

  uint32_t first;
  uint32_t count;
};

// The cells of `whole` that an OpCompositeExtract or an OpCompositeInsert names.
template <typename Indexed>
std::optional<Span> span_of(Indexed inst) {
  Type type = inst.composite().type();
  if (!cell_count(type)) return std::nullopt;
  uint32_t first = 0;
  for (uint32_t level = 0; level < inst.index_count(); ++level) {
    first += first_cell_of(type, inst.index(level));
    type = type.element(inst.index(level));
  }
  return Span{first, known_cell_count(type)};
}

std::optional<Origin> step_back(Origin at) {
  const auto [value, cell] = at;
  if (value.is(Op::CopyObject)) return Origin{Copy(value).source(), cell};
  if (value.is(Op::CompositeConstruct, Op::ConstantComposite)) {
    uint32_t rest = cell;
    for (uint32_t i = 0; i < value.operand_count(); ++i) {
      const uint32_t count = cell_count(value.operand(i).type()).value_or(0);
      if (count == 0) break;
      if (rest < count) return Origin{value.operand(i), rest};
      rest -= count;
    }
  } else if (const auto shuffle = value.as<Shuffle>()) {
    const uint32_t selector = shuffle.selector(cell);
    const uint32_t lanes = shuffle.first().type().element_count();
    if (selector == Shuffle::kUndefinedLane)
      return Origin{value.module().undef(value.type()), cell};
    if (lanes == 0 || !shuffle.second().type().is_vector()) return std::nullopt;
    return selector < lanes ? Origin{shuffle.first(), selector}
                            : Origin{shuffle.second(), selector - lanes};
  } else if (const auto extract = value.as<Extract>()) {
    if (const std::optional<Span> span = span_of(extract))
      return Origin{extract.composite(), span->first + cell};
  } else if (const auto insert = value.as<Insert>()) {
    if (const std::optional<Span> span = span_of(insert))
      return span->contains(cell) ? Origin{insert.object(), cell - span->first}
                                  : Origin{insert.composite(), cell};
  }
  return std::nullopt;
}

}  // namespace

Origin trace(Origin origin) {
  for (uint32_t step = 0; step < kMostSteps; ++step) {
    const std::optional<Origin> earlier = step_back(origin);
    if (!earlier) break;
    origin = *earlier;
  }
  return origin;
}

uint32_t Demands::mask_of(Inst value, uint32_t depth) {
  if (masks_[value] != 0) return masks_[value] & kAll;
  if (depth == kMostSteps || cell_count(value.type()).value_or(UINT32_MAX) > kMaskCells)
    return kAll;
  // Code that cannot be reached may have cycles without a phi.
  masks_.set(value, UINT32_MAX);
  uint32_t mask = 0;
  for (const Use use : value.uses()) mask |= mask_for(use, depth + 1);
  masks_.set(value, mask | ~kAll);
  return mask & kAll;
}

uint32_t Demands::mask_for(Use use, uint32_t depth) {
  const Inst user = use.user();
  if (!user.type() || cell_count(user.type()).value_or(UINT32_MAX) > kMaskCells) return kAll;
  const Type type = user.operand(use.index()).type();
  const auto later = [&] { return mask_of(user, depth); };
  const auto bits = [](uint32_t count) { return static_cast<uint32_t>(low_bits(count)); };
  if (const auto extract = user.as<Extract>()) {
    const Span span = span_of(extract).value();
    return (later() & bits(span.count)) << span.first;
  }
  if (const auto insert = user.as<Insert>()) {
    const Span span = span_of(insert).value();
    return use.index() == 0 ? later() >> span.first : later() & ~(bits(span.count) << span.first);
  }
  if (const auto shuffle = user.as<Shuffle>(); shuffle && shuffle.first().type().is_vector()) {
    const Span own{use.index() == 0 ? 0 : shuffle.first().type().lanes(), type.lanes()};
    uint32_t mask = 0;
    for (uint32_t lane = 0; lane < shuffle.lane_count(); ++lane) {
      if (own.contains(shuffle.selector(lane)))
        mask |= (later() >> lane & 1) << (shuffle.selector(lane) - own.first);
    }
    return mask;
  }
  if (user.is(Op::CompositeConstruct)) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < use.index(); ++i)
      first += cell_count(user.operand(i).type()).value_or(0);
    return later() >> first;
  }
  if (user.is(Op::Phi)) return later();
  // A lane that is not needed is given any value, which must do no harm.
  const bool is_lanewise =
      effects(user.op()).has(Effect::Lanewise) || user.is(Op::VectorTimesScalar, Op::CopyObject);
  return is_lanewise && type.is_vector() && type.lanes() == user.type().lanes() &&
                 takes_any_operands(user)
             ? later()
             : kAll;
}

}  // namespace spur::pipeline
