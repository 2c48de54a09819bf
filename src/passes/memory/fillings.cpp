#include "passes/memory/fillings.hpp"

#include <algorithm>

#include "analysis/memory.hpp"
#include "analysis/scalar_evolution.hpp"
#include "edit/pointers.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxPathLength = 16;

// Whether `index` takes each value below `count` once, in a trip of `loop` that runs `block`.
bool steps_through(Inst index, uint32_t count, const Loop& loop, Block block) {
  if (runs_of(block, loop) != count || !has_evolution(index) ||
      count > low_bits(index.type().width()) / 2)
    return false;
  const uint32_t width = index.type().width();
  const Affine evolution = evolution_of(index);
  return evolution == Affine{width, 0, {{loop.header, 1}}} ||
         evolution == Affine{width, count - 1, {{loop.header, -1}}};
}

// Takes in one enclosing loop for each index that is not a constant.
bool take_in_loops(Fill& fill, Type type) {
  struct Counter {
    Inst index;
    uint32_t count;
  };
  Vec<Counter, 4> counters;
  for (const Operand index : fill.path) {
    if (index.is_id) counters.push_back({fill.store.at(index.value), type.element_count()});
    type = type.element(index.is_id ? 0 : index.value);
  }
  Block block = fill.store.block();
  if (!counters.empty() && !has_structured_loops(block.function())) return false;
  while (!counters.empty()) {
    const Cfg& cfg = Cfg::of(block.function());
    // The merge block of a loop that is taken in may head the next one.
    const Block header = fill.end == fill.store ? cfg.loop_around(block) : cfg.loop(block);
    const std::optional<Loop> loop = header ? Loop::at(header, cfg) : std::nullopt;
    if (!loop) return false;
    Counter* const counted = std::ranges::find_if(counters, [&](Counter counter) {
      return counter.count != 0 && steps_through(counter.index, counter.count, *loop, block);
    });
    if (counted == counters.end()) return false;
    std::swap(*counted, counters.back());
    counters.pop();
    fill.begin = loop->entering_block().terminator();
    fill.end = block = loop->merge;
    fill.outermost_loop = header;
  }
  return true;
}

std::optional<Fill> fill_of(Store store) {
  const Place place = place_of(store.pointer());
  if (!place || place.path.size() > kMaxPathLength || place.type() != store.value().type())
    return std::nullopt;
  Fill fill{store, place.path, store, store, {}};
  return take_in_loops(fill, place.root_type()) ? std::optional(fill) : std::nullopt;
}

// Whether the fills name each part of the type once from `level` down.
bool cover_exactly(std::span<const Fill> fills, Type type, uint32_t level = 0) {
  const Fill& first = fills.front();
  if (first.path.size() == level) {
    return std::ranges::all_of(fills.subspan(1), [&](const Fill& other) {
      return other.path.size() == level && first.store.value().is_constant() &&
             other.store.value() == first.store.value();
    });
  }
  const auto is_counted = [&](const Fill& fill) { return fill.path[level].is_id; };
  if (std::ranges::all_of(fills, is_counted))
    return cover_exactly(fills, type.element(0), level + 1);
  uint32_t index = 0;
  for (; !fills.empty() && index < type.element_count(); ++index) {
    size_t count = 0;
    while (count < fills.size() && fills[count].path[level] == literal(index)) ++count;
    if (count == 0 || !cover_exactly(fills.first(count), type.element(index), level + 1))
      return false;
    fills = fills.subspan(count);
  }
  return fills.empty() && index == type.element_count();
}

}  // namespace

std::optional<Filling> find_filling(Variable variable) {
  Vec<Store> stores;
  const bool is_simple = all_accesses(variable, [&](Use use) {
    if (!use.user().is(Op::Load) && !is_store_target(use)) return false;
    if (const auto store = use.user().as<Store>()) stores.push_back(store);
    return is_plain_access(use.user());
  });
  if (!is_simple || (stores.empty() && !variable.initializer())) return std::nullopt;
  Filling filling{variable, {}};
  for (const Store store : stores) {
    std::optional<Fill> fill = fill_of(store);
    if (!fill) return std::nullopt;
    filling.fills.push_back(std::move(*fill));
  }
  return filling;
}

bool overlap(const Fill& a, const Fill& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(
      a.path, b.path, [](Operand x, Operand y) { return x.is_id || y.is_id || x == y; });
  return in_a == a.path.end() || in_b == b.path.end();
}

std::span<const Fill> take_part(std::span<const Fill>& fills, uint32_t level) {
  size_t count = 1;
  while (count < fills.size() && fills[count].path[level] == fills[0].path[level]) ++count;
  const std::span<const Fill> part = fills.first(count);
  fills = fills.subspan(count);
  return part;
}

bool sort_into_cover(std::span<Fill> fills, Type type) {
  // All counters are alike.
  const auto key = [](Operand index) { return index.is_id ? UINT32_MAX : index.value; };
  std::ranges::stable_sort(fills, [&](const Fill& a, const Fill& b) {
    return std::ranges::lexicographical_compare(a.path, b.path, {}, key, key);
  });
  return cover_exactly(fills, type);
}

}  // namespace spur::passes
