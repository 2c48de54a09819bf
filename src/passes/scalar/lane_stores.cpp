#include "passes/scalar/lane_stores.hpp"

#include <algorithm>

#include "analysis/inst_effects.hpp"
#include "analysis/memory.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "ir/chain.hpp"
#include "passes/scalar/vector_plan.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Null unless the store could be a part of another. One that rounds must stay by its conversion.
AccessChain chain_of_mergeable(Store store) {
  const auto chain = store.pointer().as<AccessChain>();
  const bool is_suited = chain && chain.index_count() != 0 && store.operand_count() == 2 &&
                         !chain.is_decorated_beyond_precision() &&
                         !store.value().has(Trait::OtherDecoration);
  return is_suited ? chain : AccessChain();
}

// The lane that `store` writes of the vector that `sibling` leads into.
std::optional<uint32_t> lane_written(Store store, AccessChain sibling) {
  const AccessChain chain = chain_of_mergeable(store);
  if (!chain || chain.base() != sibling.base() || chain.index_count() != sibling.index_count())
    return std::nullopt;
  const uint32_t last = chain.index_count() - 1;
  for (uint32_t level = 0; level < last; ++level) {
    const std::optional<uint32_t> known = index_value(chain.index(level));
    if (chain.index(level) != sibling.index(level) &&
        !(known && known == index_value(sibling.index(level))))
      return std::nullopt;
  }
  return index_value(chain.index(last));
}

// One for each lane, or none. The earlier ones can all wait until `last`.
Vec<Store, kMaxBundleSize> find_lane_stores(Store last, AccessChain chain, uint32_t lanes) {
  constexpr uint32_t kMaxDistance = 32;
  Vec<Store, kMaxBundleSize> stores(lanes, Store());
  uint32_t missing = lanes;
  Vec<Inst> passed_pointers;
  Inst inst = last;
  for (uint32_t steps = 0; inst && steps < kMaxDistance; inst = inst.previous()) {
    if (inst.has(Trait::DebugInfo)) continue;
    ++steps;
    if (effects_of(inst).is_pure()) continue;
    if (!inst.is(Op::Load, Op::Store) || !is_plain_access(inst)) return {};
    const Inst pointer = inst.is(Op::Load) ? Load(inst).pointer() : Store(inst).pointer();
    const std::optional<uint32_t> lane =
        inst.is(Op::Store) ? lane_written(Store(inst), chain) : std::nullopt;
    if (is_coherent(pointer)) return {};
    if (!lane) {
      passed_pointers.push_back(pointer);
      continue;
    }
    const auto overlaps = [&](Inst other) { return may_alias(pointer, other); };
    if (*lane >= lanes || stores[*lane] || std::ranges::any_of(passed_pointers, overlaps))
      return {};
    stores[*lane] = Store(inst);
    if (--missing == 0) return stores;
  }
  return {};
}

}  // namespace

Inst merge_lane_stores(Store last) {
  const AccessChain chain =
      last.value().type().is_scalar() ? chain_of_mergeable(last) : AccessChain();
  const Type type = chain ? Chain(chain).type_at(chain.index_count() - 1) : Type();
  if (!type.is_vector() || type.has(Trait::StorageOnly) || type.lanes() < 2 ||
      type.lanes() > kMaxBundleSize || !lane_written(last, chain))
    return {};
  const Vec<Store, kMaxBundleSize> stores = find_lane_stores(last, chain, type.lanes());
  if (stores.empty()) return {};
  Bundle values;
  for (const Store store : stores) values.push_back(store.value());
  OperandList indexes = chain.indexes();
  indexes.pop();
  const Builder builder = Builder::before(last);
  const Inst vector = gather_lanes(values, last);
  builder.store(indexes.empty() ? chain.base() : builder.access_chain(type, chain.base(), indexes),
                vector);
  for (const Store store : stores) {
    const Inst pointer = store.pointer();
    store.erase();
    erase_if_unused(pointer);
  }
  return vector;
}

}  // namespace spur::passes
