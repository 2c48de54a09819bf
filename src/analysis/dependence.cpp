#include "analysis/dependence.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/inst_effects.hpp"
#include "analysis/memory.hpp"

namespace spur::ir {
namespace {

using Subscript = LoopAccess::Subscript;

constexpr size_t kMaxAccesses = 128;
constexpr Dependence kIndependent{Dependence::Kind::None};
constexpr Dependence kUnknown{Dependence::Kind::Unknown};

Subscript subscript_of(Inst index, const Loop& loop) {
  if (!has_evolution(index)) return {};
  Affine start = evolution_of(index);
  const int64_t step = start.take(loop.header);
  if (!start.is_invariant_in(loop)) return {};
  return {step, start};
}

// Solves first.step * i - second.step * j = gap for trips i and j.
Dependence compare(const Subscript& first, const Subscript& second, int64_t trips) {
  if (!first.start || !second.start || first.start->width != second.start->width) return kUnknown;
  Affine difference = *second.start;
  difference.add(*first.start, -1);
  if (!difference.terms.empty()) return kUnknown;
  const int64_t gap = difference.constant;
  if (first.step == 0 && second.step == 0) return gap == 0 ? kUnknown : kIndependent;

  // Subscripts wrap around. Within these bounds they are only equal if the exact sums are.
  const int64_t span = int64_t{1} << std::min(difference.width, 32U);
  const auto is_small = [](int64_t value) { return value > -(1 << 28) && value < 1 << 28; };
  if (trips > span || !is_small(first.step) || !is_small(second.step) || !is_small(gap))
    return kUnknown;
  const int64_t first_end = first.step * (trips - 1);
  const int64_t second_end = second.step * (trips - 1);
  const int64_t lowest = std::min<int64_t>(first_end, 0) - std::max<int64_t>(second_end, 0);
  const int64_t highest = std::max<int64_t>(first_end, 0) - std::min<int64_t>(second_end, 0);
  if (gap - lowest >= span || highest - gap >= span) return kUnknown;

  if (gap < lowest || gap > highest || gap % std::gcd(first.step, second.step) != 0)
    return kIndependent;
  if (first.step != second.step) return kUnknown;
  return {Dependence::Kind::Distance, -gap / first.step};
}

}  // namespace

LoopAccess::LoopAccess(Inst access, const Loop& loop) : inst(access), root(root_of(pointer())) {
  for (Inst link = pointer(); link != root; link = base_of(link)) {
    for (uint32_t i = link.operand_count(); i-- > 1;)
      subscripts.push_back(subscript_of(link.operand(i), loop));
  }
  std::ranges::reverse(subscripts);
  if (loop.defines(root)) root = {};
}

bool is_reorderable_access(Inst inst) {
  const auto access = inst.as<LoadOrStore>();
  return access && is_plain_access(access) && root_of(access.pointer()).type().pointee() &&
         !is_coherent(access.pointer());
}

std::optional<std::vector<LoopAccess>> reorderable_accesses(const Loop& loop) {
  std::vector<LoopAccess> accesses;
  for (const Block block : loop.blocks) {
    for (const Inst inst : block.insts()) {
      if (inst.has(Trait::DebugInfo) || effects_of(inst).is_pure() || is_read_only_load(inst))
        continue;
      if (!is_reorderable_access(inst) || accesses.size() == kMaxAccesses) return std::nullopt;
      accesses.emplace_back(inst, loop);
    }
  }
  return accesses;
}

Dependence dependence_between(const LoopAccess& first, const LoopAccess& second, int64_t trips) {
  if ((!first.writes() && !second.writes()) || trips == 0) return kIndependent;
  if (!first.root || !second.root) {
    const bool is_local = sharing_of(root_of(first.pointer())) == Sharing::Private ||
                          sharing_of(root_of(second.pointer())) == Sharing::Private;
    return is_local && !may_alias(first.pointer(), second.pointer()) ? kIndependent : kUnknown;
  }
  if (first.root != second.root)
    return may_alias(first.pointer(), second.pointer()) ? kUnknown : kIndependent;

  Dependence found = kUnknown;
  // Two descriptors of an array may be bound to one buffer, so those subscripts separate nothing.
  const uint32_t descriptors = descriptor_levels(first.root);
  const size_t depth = std::min(first.subscripts.size(), second.subscripts.size());
  for (size_t level = 0; level < depth; ++level) {
    const Subscript& a = first.subscripts[level];
    const Subscript& b = second.subscripts[level];
    if (level < descriptors) {
      if (!a.start || a.start != b.start || a.step != 0 || b.step != 0) return kUnknown;
      continue;
    }
    const Dependence here = compare(a, b, trips);
    if (here == kUnknown) continue;
    // Every subscript must match at once.
    if (here == kIndependent || (found != kUnknown && found != here)) return kIndependent;
    found = here;
  }
  return found;
}

}  // namespace spur::ir
