#include "passes/memory/access_chains.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"
#include "ir/chain.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxIndexes = 255;

bool is_typed_chain(Inst inst) { return inst.as<Chain>() && !Chain(inst).is_untyped(); }
bool is_in_bounds(Inst chain) {
  return chain.is(Op::InBoundsAccessChain, Op::InBoundsPtrAccessChain);
}

// Whether the last operand of `chain` selects among elements that lie as far apart as a step of its
// result would take them.
bool ends_in_sequence(Chain chain) {
  if (chain.index_count() == 0) return chain.has_element() && chain.type() == chain.base().type();
  if (chain.type().is_decorated()) return false;
  const Type type = chain.type_at(chain.index_count() - 1);
  return type.is_any_array() && !type.is_decorated();
}

bool combine_with_base(Chain chain) {
  const Chain base(chain.base());
  if (!is_typed_chain(base) || base.operand_count() + chain.operand_count() > kMaxIndexes)
    return false;
  OperandList operands = base.raw_operands();
  if (chain.has_element() && index_value(chain.element()) != 0) {
    const Inst last = base.operand(base.operand_count() - 1);
    // Indexes are sign-extended, so a sum of narrow ones could wrap where the address does not.
    const std::optional<uint32_t> a = index_value(last);
    const std::optional<uint32_t> b = index_value(chain.element());
    const bool are_small =
        a && b && uint64_t{*a} + *b <= low_bits(std::min(last.type().width(), 32U) - 1);
    const bool are_wide = last.type().width() == 64 && chain.element().type().width() == 64;
    if (!ends_in_sequence(base) || !(are_small || are_wide)) return false;
    operands.back() =
        are_small ? chain.module().constant(last.type(), *a + *b)
                  : Builder::before(chain).make(Op::IAdd, last.type(), {last, chain.element()});
  }
  operands.append(chain.raw_operands(chain.first_index()));
  const bool in_bounds = is_in_bounds(chain) && is_in_bounds(base);
  const Op stepping = in_bounds ? Op::InBoundsPtrAccessChain : Op::PtrAccessChain;
  const Op plain = in_bounds ? Op::InBoundsAccessChain : Op::AccessChain;
  chain.rewrite(base.has_element() ? stepping : plain, operands);
  copy_value_decorations(base, chain);
  erase_if_unused(base);
  return true;
}

// Empty unless every index is a constant in range.
OperandList literal_path(AccessChain chain) {
  OperandList path;
  Type type = chain.base().type().pointee();
  for (uint32_t level = 0; level < chain.index_count(); ++level) {
    const uint32_t index = index_value(chain.index(level)).value_or(UINT32_MAX);
    if (index >= type.element_count()) return {};
    path.push_back(literal(index));
    type = type.element(index);
  }
  return path;
}

bool has_only_constant_accesses(Variable variable) {
  if (variable.value_type().has(Trait::StorageOnly, Trait::Opaque, Trait::LogicalPointer))
    return false;
  return all_accesses(variable, [&](Use use) {
    const Inst access = use.user();
    if ((!access.is(Op::Load) && !is_store_target(use)) || !is_plain_access(access)) return false;
    const auto chain = LoadOrStore(access).pointer().as<AccessChain>();
    return !chain || (chain.base() == variable && !literal_path(chain).empty());
  });
}

void access_whole(Variable variable, AccessChain chain) {
  const OperandList path = literal_path(chain);
  for (const Use use : chain.uses()) {
    const Inst access = use.user();
    if (access.as<AccessChain>()) continue;
    const Builder builder = Builder::before(access);
    const Inst whole = builder.load(variable);
    copy_value_decorations(variable, whole);
    if (const auto store = access.as<Store>()) {
      const Inst changed = builder.insert(store.value(), whole, path);
      copy_value_decorations(variable, changed);
      store.set_operands({variable, changed});
    } else {
      OperandList operands = {whole};
      operands.append(path);
      access.rewrite(Op::CompositeExtract, operands);
    }
  }
  erase_if_unused(chain);
}

bool is_sparsely_used(Load load, double threshold) {
  Vec<uint32_t> used;
  for (const Use use : load.uses()) {
    const auto extract = use.user().as<Extract>();
    if (!extract || extract.index_count() == 0 ||
        !may_move_to(load, extract.block(), Cfg::of(load.block().function())))
      return false;
    used.push_back(extract.index(0));
  }
  std::ranges::sort(used);
  const auto distinct = static_cast<double>(std::unique(used.begin(), used.end()) - used.begin());
  // An array whose length is not known yet is taken to be long.
  const uint32_t count = load.type().element_count();
  return !used.empty() && (count == 0 || threshold >= 1 || distinct / count < threshold);
}

void load_elements(Load load) {
  for (const Use use : load.uses()) {
    const Extract extract(use.user());
    OperandList indexes;
    for (uint32_t level = 0; level < extract.index_count(); ++level)
      indexes.push_back(load.module().uint_constant(extract.index(level)));
    const Inst pointer =
        Builder::before(extract).access_chain(extract.type(), load.pointer(), indexes);
    extract.rewrite(Op::Load, {pointer});
    if (load.has(Trait::NonUniform) || load.pointer().has(Trait::NonUniform)) {
      load.module().decorate(pointer, Decoration::NonUniform);
      copy_value_decorations(pointer, extract);
    }
  }
  load.erase();
}

}  // namespace

bool combine_access_chains(Function function) {
  bool changed = false;
  for_each_inst(function, [&](Inst inst) {
    changed |= is_typed_chain(inst) && combine_with_base(Chain(inst));
  });
  return changed;
}

bool convert_local_access_chains(Function function) {
  bool changed = false;
  for (const Variable variable : local_variables(function)) {
    if (!has_only_constant_accesses(variable)) continue;
    for (const Use use : variable.uses()) {
      const auto chain = use.user().as<AccessChain>();
      if (!chain || !chain.is_used() || literal_path(chain).empty()) continue;
      access_whole(variable, chain);
      changed = true;
    }
  }
  return changed;
}

bool reduce_load_size(Function function, double threshold) {
  bool changed = false;
  for_each_inst(function, [&](Inst inst) {
    const auto load = inst.as<Load>();
    if (!load || !load.type().is(Op::TypeStruct, Op::TypeArray) || !is_plain_access(load) ||
        !load.pointer().type().pointee() ||
        sharing_of(root_of(load.pointer())) != Sharing::ReadOnly ||
        !is_sparsely_used(load, threshold))
      return;
    load_elements(load);
    changed = true;
  });
  return changed;
}

}  // namespace spur::passes
