#include "passes/memory/copy_propagation.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/cfg.hpp"
#include "analysis/memory.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// A value that is known to equal part of what `load` read, but perhaps for its layout.
struct Origin {
  Load load;
  Vec<uint32_t, 8> path;
  explicit operator bool() const { return static_cast<bool>(load); }
};

// Front ends convert between layouts element by element, which this sees through.
Origin origin_of(Inst value, uint32_t& budget, uint32_t depth = 0) {
  constexpr uint32_t kMaxDepth = 32;
  if (budget == 0 || depth == kMaxDepth || value.has(Trait::NonUniform)) return {};
  --budget;
  if (value.is(Op::Load)) return {Load(value)};
  if (value.is(Op::CopyObject, Op::CopyLogical))
    return origin_of(value.operand(0), budget, depth + 1);
  if (const auto extract = value.as<Extract>()) {
    Origin origin = origin_of(extract.composite(), budget, depth + 1);
    for (uint32_t level = 0; level < extract.index_count(); ++level)
      origin.path.push_back(extract.index(level));
    return origin;
  }
  if (!value.is(Op::CompositeConstruct) || value.operand_count() != value.type().element_count())
    return {};
  Origin whole;
  for (uint32_t i = 0; i < value.operand_count(); ++i) {
    Origin part = origin_of(value.operand(i), budget, depth + 1);
    if (!part || part.path.empty() || part.path.pop() != i) return {};
    if (i == 0) whole = part;
    if (part.load != whole.load || !std::ranges::equal(part.path, whole.path)) return {};
  }
  return whole;
}

class CopyPropagator {
 public:
  explicit CopyPropagator(Function function)
      : function_(function),
        module_(function.module()),
        position_(module_),
        table_of_(module_),
        only_store_(module_) {}

  bool run(std::span<const Variable> variables) {
    Vec<Store> copies;
    for (const Variable variable : variables) {
      const Store store = find_only_store(variable);
      only_store_.set(variable, store);
      if (store) copies.push_back(store);
    }
    if (copies.empty()) return false;
    uint32_t count = 0;
    for_each_inst(function_, [&](Inst inst) { position_.set(inst, ++count); });
    budget_ = 4 * count + 1024;
    // Earlier copies first, so that a copy of a copy reaches the original.
    std::ranges::sort(copies, {}, [&](Store store) { return position_[store]; });
    bool changed = false;
    for (const Store store : copies) {
      const bool is_table = store.value().is_constant() && !store.value().type().is_scalar();
      changed |= is_table ? share_table(store) : forward_copy(store);
    }
    return changed;
  }

 private:
  // Null unless all other accesses are loads.
  static Store find_only_store(Variable variable) {
    Store only;
    const bool is_simple = !variable.initializer() && all_accesses(variable, [&](Use use) {
      if (use.user().is(Op::Load)) return is_plain_access(use.user());
      if (only || !is_store_target(use) || Store(use.user()).pointer() != variable) return false;
      only = Store(use.user());
      return is_plain_access(only) && only.value().type() == variable.value_type();
    });
    return is_simple ? only : Store();
  }

  // Before the store the contents are undefined, so they may as well be the constant.
  bool share_table(Store store) {
    const Variable variable(store.pointer());
    const Inst table = store.value();
    store.erase();
    only_store_.set(variable, {});
    const Variable known = table_of_[table];
    if (known && known.type() == variable.type() && !known.is_decorated()) {
      variable.replace_with(known);
    } else {
      variable.append_operand(table);
      table_of_.set(table, variable);
    }
    return true;
  }

  bool precedes(Inst first, Inst second) const {
    if (first.block() == second.block()) return position_[first] < position_[second];
    return Cfg::of(function_).dominates(first.block(), second.block());
  }

  bool stays_unchanged_after(Load load) const {
    const Inst root = root_of(load.pointer());
    if (!is_plain_access(load) || !root.is(Op::Variable)) return false;
    if (sharing_of(root) == Sharing::ReadOnly) return true;
    if (const Inst table = Variable(root).initializer(); table && table_of_[table] == root)
      return true;
    return only_store_[root] && precedes(only_store_[root], load);
  }

  // Whether each load of the copy would get the same type from the source, and each access chain is
  // made where the source's pointer is available.
  bool can_redirect(Store store, Type source_type) const {
    struct Pointer {
      Inst inst;
      Type source_type;
    };
    Vec<Pointer> pointers = {{store.pointer(), source_type}};
    while (!pointers.empty()) {
      const Pointer pointer = pointers.pop();
      for (const Use use : pointer.inst.uses()) {
        const Inst user = use.user();
        if (user == store) continue;
        if (!precedes(store, user)) return false;
        if (const auto chain = user.as<AccessChain>()) {
          pointers.push_back({chain, indexed_type(pointer.source_type, chain)});
          if (!pointers.back().source_type) return false;
        } else if (user.type() != pointer.source_type) {
          return false;
        }
      }
    }
    return true;
  }

  static Type indexed_type(Type type, AccessChain chain) {
    for (uint32_t level = 0; level < chain.index_count(); ++level)
      type = type.element(index_value(chain.index(level)).value_or(0));
    return type;
  }

  bool forward_copy(Store store) {
    const Variable variable(store.pointer());

    const Origin origin = origin_of(store.value(), budget_);
    if (!origin || !stays_unchanged_after(origin.load)) return false;
    Inst source = origin.load.pointer();
    Type source_type = origin.load.type();
    for (const uint32_t index : origin.path) source_type = source_type.element(index);
    if (source_type.op() != variable.value_type().op() || root_of(source) == variable ||
        source.has(Trait::NonUniform) || !can_redirect(store, source_type))
      return false;

    if (!origin.path.empty()) {
      OperandList indexes;
      for (const uint32_t index : origin.path) indexes.push_back(module_.uint_constant(index));
      source = Builder::before(store).access_chain(source_type, source, indexes);
      position_.set(source, position_[store]);
    }
    const Inst value = store.value();
    store.erase();
    retype_chains(variable, source_type, source.type().storage());
    for (const Use use : variable.uses()) use.set(source);
    variable.erase();
    erase_if_unused(value);
    return true;
  }

  void retype_chains(Variable variable, Type source_type, StorageClass storage) {
    variable.set_type(module_.pointer_type(storage, source_type));
    Vec<Inst> pointers = {variable};
    while (!pointers.empty()) {
      const Inst pointer = pointers.pop();
      for (const Use use : pointer.uses()) {
        const auto chain = use.user().as<AccessChain>();
        if (!chain) continue;
        chain.set_type(
            module_.pointer_type(storage, indexed_type(pointer.type().pointee(), chain)));
        pointers.push_back(chain);
      }
    }
  }

  Function function_;
  Module& module_;
  uint32_t budget_ = 0;  // Of steps in origin_of(), which keeps the pass linear.
  SideTable<uint32_t> position_;
  SideTable<Variable> table_of_;
  SideTable<Store> only_store_;
};

}  // namespace

bool propagate_array_copies(Function function) {
  Vec<Variable> candidates;
  for (const Variable variable : local_variables(function)) {
    const Type type = variable.value_type();
    if (type.is_scalar() || type.element_count() != 0) candidates.push_back(variable);
  }
  return !candidates.empty() && CopyPropagator(function).run(candidates);
}

}  // namespace spur::passes
