#include "passes/memory/copy_propagation.hpp"

#include <algorithm>
#include <vector>

#include "analysis/call_graph.hpp"
#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "analysis/uniformity.hpp"
#include "analysis/value_origins.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// A local variable whose every part is stored once, and otherwise only loaded.
struct Filling {
  Variable variable;
  Vec<Store, 1> stores;  // In the order in which they run.
};

using Path = decltype(Place::path);

// Whether the paths, which are sorted, name each part of the type once from `level` down.
bool cover_exactly(std::span<const Path> paths, Type type, uint32_t level = 0) {
  if (paths.front().size() == level) return paths.size() == 1;
  uint32_t index = 0;
  for (; !paths.empty() && index < type.element_count(); ++index) {
    size_t count = 0;
    while (count < paths.size() && paths[count][level] == literal(index)) ++count;
    if (count == 0 || !cover_exactly(paths.first(count), type.element(index), level + 1))
      return false;
    paths = paths.subspan(count);
  }
  return paths.empty() && index == type.element_count();
}

bool is_filled_once(const Filling& filling) {
  constexpr uint32_t kMaxDepth = 16;
  std::vector<Path> paths;
  for (const Store store : filling.stores) {
    const Place place = place_of(store.pointer());
    if (!place || place.path.size() > kMaxDepth || place.type() != store.value().type() ||
        std::ranges::any_of(place.path, &Operand::is_id))
      return false;
    paths.push_back(place.path);
  }
  std::ranges::sort(paths, [](const Path& a, const Path& b) {
    return std::ranges::lexicographical_compare(a, b, {}, &Operand::value, &Operand::value);
  });
  return !paths.empty() && cover_exactly(paths, filling.variable.value_type());
}

std::optional<Filling> find_filling(Variable variable) {
  Filling filling{variable};
  const bool is_simple = !variable.initializer() && all_accesses(variable, [&](Use use) {
    if (!use.user().is(Op::Load) && !is_store_target(use)) return false;
    if (const auto store = use.user().as<Store>()) filling.stores.push_back(store);
    return is_plain_access(use.user());
  });
  return is_simple && is_filled_once(filling) ? std::optional(filling) : std::nullopt;
}

Type indexed_type(Type type, AccessChain chain) {
  for (uint32_t level = 0; level < chain.index_count(); ++level)
    type = type.element(index_value(chain.index(level)).value_or(0));
  return type;
}

class CopyPropagator {
 public:
  explicit CopyPropagator(Function function)
      : function_(function),
        module_(function.module()),
        position_(module_),
        table_of_(module_),
        last_store_(module_) {}

  bool run(std::vector<Filling>& fillings) {
    uint32_t count = 0;
    for (const Block block : cfg().dominator_order()) {
      for (const Inst inst : block.insts()) position_.set(inst, ++count);
    }
    budget_ = 4 * count + 1024;
    const auto position = [&](Inst inst) { return position_[inst]; };
    for (Filling& filling : fillings) std::ranges::sort(filling.stores, {}, position);
    std::erase_if(fillings, [&](const Filling& filling) { return !is_one_sequence(filling); });
    for (const Filling& filling : fillings)
      last_store_.set(filling.variable, filling.stores.back());
    // Earlier copies first, so that a copy of a copy reaches the original.
    std::ranges::sort(fillings, {}, [&](const Filling& it) { return position(it.stores.back()); });
    bool changed = false;
    for (const Filling& filling : fillings) {
      const Inst value = filling.stores[0].value();
      const bool is_table = value.is_constant() && !value.type().is_scalar() &&
                            filling.stores[0].pointer() == filling.variable;
      changed |= is_table ? share_table(filling.stores[0]) : forward_copy(filling);
    }
    return changed;
  }

 private:
  // The place that a variable is a copy of, and the loads that read it.
  struct Source {
    Place place;
    Vec<Load, 4> loads;
  };

  const Cfg& cfg() const { return Cfg::of(function_); }

  bool precedes(Inst first, Inst second) const {
    if (first.block() == second.block()) return position_[first] < position_[second];
    return cfg().dominates(first.block(), second.block());
  }

  bool is_one_sequence(const Filling& filling) const {
    for (uint32_t i = 1; i < filling.stores.size(); ++i) {
      if (!precedes(filling.stores[i - 1], filling.stores[i])) return false;
    }
    return true;
  }

  // Before the store the contents are undefined, so they may as well be the constant.
  bool share_table(Store store) {
    const Variable variable(store.pointer());
    const Inst table = store.value();
    store.erase();
    last_store_.set(variable, {});
    const Variable known = table_of_[table];
    if (known && known.type() == variable.type() && !known.is_decorated()) {
      variable.replace_with(known);
    } else {
      variable.append_operand(table);
      table_of_.set(table, variable);
    }
    return true;
  }

  bool stays_unchanged_after(Load load) const {
    const auto root = root_of(load.pointer()).as<Variable>();
    if (!root || !is_plain_access(load)) return false;
    if (sharing_of(root) == Sharing::ReadOnly) return true;
    if (root.initializer() && table_of_[root.initializer()] == root) return true;
    return last_store_[root] && precedes(last_store_[root], load);
  }

  Source find_source(const Filling& filling) {
    Source source;
    const auto accept = [&](Load load) {
      // Their places differ only in literals, so one load speaks for all of its block.
      if (source.loads.empty() || source.loads.back().block() != load.block())
        source.loads.push_back(load);
      return stays_unchanged_after(load);
    };
    for (const Store store : filling.stores) {
      Place whole = origin_of(store.value(), accept, budget_);
      for (Path part = place_of(store.pointer()).path; !part.empty();) {
        if (whole.path.empty() || whole.path.pop() != part.pop()) return {};
      }
      if (!whole || (source.place && whole != source.place)) return {};
      source.place = whole;
    }
    return source;
  }

  // Any index will do for a local variable, but not for every source.
  bool can_index(Type type, AccessChain chain, StorageClass storage) {
    for (uint32_t level = 0; level < chain.index_count(); ++level) {
      const Inst index = chain.index(level);
      if (type.is_struct() && !(index.is(Op::Constant) && index.type().width() == 32)) return false;
      if (type.is_any_array() && !index.is_global()) {
        if (type.without_arrays().has(Trait::Block, Trait::BufferBlock)) return false;
        if (needs_uniform_indexes(storage) && !is_uniform(index)) return false;
      }
      type = type.element(index_value(index).value_or(0));
    }
    return static_cast<bool>(type);
  }

  bool is_uniform(Inst value) {
    if (!uniformity_) uniformity_.emplace(cfg());
    return uniformity_->is_uniform(value);
  }

  bool can_read_source_instead(Inst load, Type source_type, const Filling& filling,
                               const Source& source) const {
    constexpr uint32_t kMaxBlocks = 8;
    if (load.type() != source_type || !precedes(filling.stores.back(), load)) return false;
    // An image is accessed where it is used, and that does not move.
    if (source_type.has(Trait::Opaque) || std::ranges::none_of(source.place.path, &Operand::is_id))
      return true;
    return source.loads.size() <= kMaxBlocks && std::ranges::all_of(source.loads, [&](Load read) {
             return may_move_to(read, load.block(), cfg());
           });
  }

  // The source's pointer is made at the first store, so the chains that stay must come after it.
  bool can_redirect(const Filling& filling, const Source& source) {
    struct Pointer {
      Inst inst;
      Type source_type;
      bool is_available;
    };
    Vec<Pointer> pointers = {{filling.variable, source.place.type(), true}};
    while (!pointers.empty()) {
      const Pointer pointer = pointers.pop();
      for (const Use use : pointer.inst.uses()) {
        const Inst user = use.user();
        if (const auto chain = user.as<AccessChain>()) {
          if (!can_index(pointer.source_type, chain, source.place.variable.storage())) return false;
          pointers.push_back({chain, indexed_type(pointer.source_type, chain),
                              pointer.is_available && precedes(filling.stores[0], chain)});
        } else if (user.is(Op::Load) &&
                   !(pointer.is_available &&
                     can_read_source_instead(user, pointer.source_type, filling, source))) {
          return false;
        }
      }
    }
    return true;
  }

  Inst make_pointer(const Place& place, Store first_store) {
    if (place.path.empty()) return place.variable;
    OperandList indexes;
    for (const Operand index : place.path)
      indexes.push_back(index.is_id ? index : module_.uint_constant(index.value));
    const Inst pointer =
        Builder::before(first_store).access_chain(place.type(), place.variable, indexes);
    position_.set(pointer, position_[first_store]);
    return pointer;
  }

  bool forward_copy(const Filling& filling) {
    const Variable variable = filling.variable;
    const Source source = find_source(filling);
    if (!source.place || source.place.variable == variable) return false;
    const Type type = source.place.type();
    const bool is_alike = type.op() == variable.value_type().op() ||
                          (type.is_any_array() && variable.value_type().is_array());
    if (!is_alike || !can_redirect(filling, source)) return false;

    const Inst pointer = pointer_to(source, filling.stores[0]);
    Vec<Inst> values;
    for (const Store store : filling.stores) {
      values.push_back(store.value());
      store.erase();
    }
    retype_chains(variable, type, source.place.variable.storage());
    for (const Use use : variable.uses()) use.set(pointer);
    variable.erase();
    for (const Inst value : values) erase_if_unused(value);
    return true;
  }

  Inst pointer_to(const Source& source, Store first_store) {
    const Inst loaded_from = source.loads[0].pointer();
    return place_of(loaded_from) == source.place ? loaded_from
                                                 : make_pointer(source.place, first_store);
  }

  // Erases the chains that led only to the stores.
  void retype_chains(Variable variable, Type source_type, StorageClass storage) {
    variable.set_type(module_.pointer_type(storage, source_type));
    Vec<Inst> pointers = {variable};
    for (uint32_t done = 0; done < pointers.size(); ++done) {
      const Inst pointer = pointers[done];
      for (const Use use : pointer.uses()) {
        const auto chain = use.user().as<AccessChain>();
        if (!chain) continue;
        chain.set_type(
            module_.pointer_type(storage, indexed_type(pointer.type().pointee(), chain)));
        pointers.push_back(chain);
      }
    }
    while (pointers.size() > 1) {
      if (const Inst chain = pointers.pop(); !chain.is_used()) chain.erase();
    }
  }

  Function function_;
  Module& module_;
  uint32_t budget_ = 0;  // Of steps in origin_of(), which keeps the pass linear.
  SideTable<uint32_t> position_;
  SideTable<Variable> table_of_;
  SideTable<Store> last_store_;
  std::optional<Uniformity> uniformity_;
};

}  // namespace

bool propagate_array_copies(Function function) {
  std::vector<Filling> fillings;
  for (const Variable variable : local_variables(function)) {
    const Type type = variable.value_type();
    if (!type.is_scalar() && type.element_count() == 0) continue;
    if (std::optional<Filling> filling = find_filling(variable))
      fillings.push_back(std::move(*filling));
  }
  return !fillings.empty() && CopyPropagator(function).run(fillings);
}

}  // namespace spur::passes
