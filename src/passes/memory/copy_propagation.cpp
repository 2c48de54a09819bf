#include "passes/memory/copy_propagation.hpp"

#include <algorithm>
#include <vector>

#include "analysis/call_graph.hpp"
#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "analysis/scalar_evolution.hpp"
#include "analysis/uniformity.hpp"
#include "analysis/value_origins.hpp"
#include "edit/layout_conversion.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"
#include "passes/memory/constant_tables.hpp"
#include "passes/memory/copy_sources.hpp"
#include "passes/memory/originals.hpp"
#include "passes/memory/versions.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool has_more_lanes(Type from, Type to) {
  return from.is_vector() && to.is_vector() && from.lane_type() == to.lane_type() &&
         from.lanes() > to.lanes() && !from.has(Trait::StorageOnly);
}

bool may_be_copy(const Filling& filling) {
  return std::ranges::any_of(filling.fills, [](const Fill& fill) {
    return fill.store.value().is(Op::Load, Op::CompositeExtract, Op::CompositeConstruct,
                                 Op::VectorShuffle, Op::CopyObject, Op::CopyLogical, Op::Bitcast);
  });
}

// Those that go on from the place that the first ones choose.
std::span<const Inst> further_indexes(const VersionRead& read, const Original& original) {
  return std::span(read.indexes).subspan(original.levels());
}

class CopyPropagator {
 public:
  CopyPropagator(Function function, const ConstantTables& tables)
      : order_(Cfg::of(function)),
        tables_(tables),
        budget_(8 * order_.size() + 1024),
        filled_at_(function.module()) {}

  bool run(std::vector<Filling>& fillings) {
    for (Filling& filling : fillings) {
      sort_by_time(filling.fills, order_);
      if (is_one_sequence(filling.fills, order_))
        filled_at_.set(filling.variable, filling.fills.back().end);
    }
    // Earlier copies first, so that a copy of a copy reaches the original.
    std::ranges::stable_sort(fillings, {}, [&](const Filling& filling) {
      return order_.position(filling.fills.back().end);
    });
    bool changed = false;
    for (Filling& filling : fillings) changed |= may_be_copy(filling) && forward(filling);
    return changed;
  }

 private:
  // The loads that made a version.
  struct Loads {
    Vec<Load, 4> one_per_block;
    Inst begin;  // Nothing of the copy runs before it.
    bool may_change = false;
    bool has_scalar = false;  // Then not every lane of a vector may have been read.
  };

  bool forward(Filling& filling) {
    const std::optional<std::vector<Version>> versions = find_versions(filling, order_, budget_);
    if (!versions) return false;
    std::vector<Original> originals;
    for (const Version& version : *versions) {
      std::optional<Original> original = readable_original(version, filling.variable);
      if (!original) return false;
      originals.push_back(std::move(*original));
    }
    for (size_t i = 0; i < originals.size(); ++i) {
      for (const VersionRead& read : (*versions)[i].reads) read_original(read, originals[i]);
    }
    erase_with_stores(filling);
    return true;
  }

  // Nothing unless it can serve all of the version's reads.
  std::optional<Original> readable_original(const Version& version, Variable copy) {
    Loads loads{.begin = version.begin};
    std::optional<Original> original =
        Original::of(version.fills, copy.value_type(),
                     {[&](Load load) { return accept_load(load, loads); }}, budget_);
    if (!original || original->place().root == copy) return std::nullopt;
    for (const VersionRead& read : version.reads) {
      if (!can_choose_place(read, version, *original) || !can_load(read, loads, *original))
        return std::nullopt;
    }
    if (!loads.may_change) return original;
    const Inst pointer = enclosing_pointer(loads.one_per_block[0], *original);
    const auto overwrites = [&](Inst inst) { return may_overwrite(inst, pointer); };
    if (order_.any_between(loads.begin, version.loads(), budget_, overwrites)) return std::nullopt;
    return original;
  }

  bool accept_load(Load load, Loads& loads) const {
    const auto root = root_of(load.pointer()).as<Variable>();
    const bool is_by_address =
        load.pointer().type().storage() == StorageClass::PhysicalStorageBuffer;
    if (!(root || is_by_address) || !is_plain_access(load)) return false;
    // Their places are alike, so one load speaks for all of its block.
    if (loads.one_per_block.empty() || loads.one_per_block.back().block() != load.block())
      loads.one_per_block.push_back(load);
    if (order_.precedes(load, loads.begin)) loads.begin = load;
    loads.has_scalar |= load.type().is_scalar();
    if (root && (sharing_of(root) == Sharing::ReadOnly || tables_.contains(root) ||
                 (filled_at_[root] && order_.precedes(filled_at_[root], load))))
      return true;
    loads.may_change = true;
    return changes_only_by_writes(load);
  }

  // The innermost of the pointers that led to `load` that holds all of the original.
  static Inst enclosing_pointer(Load load, const Original& original) {
    // An address may be indexed past its array.
    if (original.place().storage() == StorageClass::PhysicalStorageBuffer)
      return original.place().root;
    uint32_t length = 0;
    while (length < original.place().path.size() && !original.varies(length)) ++length;
    Inst pointer = load.pointer();
    while (place_of(pointer).path.size() > length) pointer = AccessChain(pointer).base();
    return pointer;
  }

  bool is_uniform(Inst value) {
    if (!uniformity_) uniformity_.emplace(order_.cfg());
    return uniformity_->is_uniform(value);
  }

  bool can_index(Type type, Inst index, StorageClass storage) {
    return takes_index(type, index) && (!type.is_any_array() || index.is_global() ||
                                        !needs_uniform_indexes(storage) || is_uniform(index));
  }

  // A driver may unroll a loop that steps through the copy, and then keeps that in registers.
  bool steps_in_later_loop(Inst index, const Version& version) const {
    return std::ranges::any_of(evolution_of(index).terms, [&](const Affine::Term& term) {
      return term.symbol.is(Op::Label) && !order_.precedes(term.symbol, version.begin);
    });
  }

  bool can_choose_place(const VersionRead& read, const Version& version, const Original& original) {
    if (read.indexes.size() < original.levels()) return false;
    const Place& place = original.place();
    for (const Inst index : std::span(read.indexes).first(original.levels())) {
      if (!index.type().is_int() || index.type().width() != 32 ||
          steps_in_later_loop(index, version))
        return false;
      Type type = place.root_type();
      for (uint32_t level = 0; level < place.path.size(); ++level) {
        if (original.varies(level) &&
            !(takes_computed_index(type) && can_index(type, index, place.storage())))
          return false;
        type = type.element(place.path[level].is_id ? 0 : place.path[level].value);
      }
    }
    return true;
  }

  bool can_load(const VersionRead& read, const Loads& loads, const Original& original) {
    constexpr uint32_t kMaxBlocks = 8;
    const Place& place = original.place();
    Type type = place.type();
    for (const Inst index : further_indexes(read, original)) {
      if (!can_index(type, index, place.storage())) return false;
      type = indexed_type(type, index);
    }
    const bool can_convert = has_more_lanes(type, read.load.type())
                                 ? !loads.has_scalar
                                 : type && (have_same_lane_bits(type, read.load.type()) ||
                                            is_cheap_to_convert(type, read.load.type()));
    if (!can_convert ||
        (place.storage() == StorageClass::PhysicalStorageBuffer && !least_alignment(type)))
      return false;
    // An image is accessed where it is used, and that does not move.
    if (type.has(Trait::Opaque) || std::ranges::none_of(place.path, &Operand::is_id)) return true;
    return loads.one_per_block.size() <= kMaxBlocks &&
           std::ranges::all_of(loads.one_per_block, [&](Load load) {
             return may_move_to(load, read.load.block(), order_.cfg());
           });
  }

  void read_original(const VersionRead& read, const Original& original) {
    const Builder builder = Builder::before(read.load);
    const Inst root = original.root_for(read.load);
    OperandList indexes = original.indexes_for(read.indexes, read.load);
    Type type = original.place().type();
    for (const Inst index : further_indexes(read, original)) {
      indexes.push_back(index);
      type = indexed_type(type, index);
    }
    const Inst pointer = indexes.empty() ? root : builder.access_chain(type, root, indexes);
    if (pointer != root) {
      if (original.place().is_non_uniform) root.module().decorate(pointer, Decoration::NonUniform);
      for (const AccessChain chain : read.chains) copy_value_decorations(chain, pointer);
    }
    OperandList operands = {pointer};
    if (original.place().storage() == StorageClass::PhysicalStorageBuffer) {
      operands.push_back(literal(MemoryAccessMask::Aligned));
      operands.push_back(literal(least_alignment(type).value_or(1)));
    }
    if (read.load.type() == type) return read.load.set_operands(operands);
    const Inst load = builder.make(Op::Load, type, operands);
    order_.add_beside(load, read.load);
    // In place, since another read or place may have it as an index.
    if (have_same_lane_bits(type, read.load.type())) return read.load.rewrite(Op::Bitcast, {load});
    const Inst converted = has_more_lanes(type, read.load.type())
                               ? builder.leading_lanes(read.load.type(), load)
                               : convert_layout(load, read.load.type(), builder);
    copy_value_decorations(read.load, converted);
    read.load.replace_with(converted);
  }

  InstOrder order_;
  const ConstantTables& tables_;
  uint32_t budget_;            // Of steps back from a value or a read, which keeps the pass linear.
  SideTable<Inst> filled_at_;  // Where a variable's last store ends, if all others come before.
  std::optional<Uniformity> uniformity_;
};

// If one OpCopyMemory is all that writes the variable, makes a load and a store of it.
bool lower_only_copy(Variable variable) {
  CopyMemory copy;
  const bool is_only_write = all_accesses(variable, [&](Use use) {
    if (use.user().is(Op::Load)) return true;
    if (copy || !is_plain_copy(use.user())) return false;
    copy = CopyMemory(use.user());
    return copy.target() == variable;
  });
  if (copy && is_only_write) lower_copy(copy);
  return copy && is_only_write;
}

}  // namespace

bool propagate_array_copies(Function function) {
  const Vec<Variable> variables = local_variables(function);
  bool changed = false;
  if (function.module().may_contain(Op::CopyMemory)) {
    for (const Variable variable : variables) changed |= lower_only_copy(variable);
  }
  ConstantTables tables(function.module());
  std::vector<Filling> fillings;
  for (const Variable variable : variables) {
    const Type type = variable.value_type();
    if (!type.is_scalar() && type.element_count() == 0) continue;
    std::optional<Filling> filling = find_filling(variable);
    if (!filling) continue;
    if (ConstantTables::is_table(*filling)) {
      changed |= tables.add(*filling);
    } else if (!filling->fills.empty()) {
      fillings.push_back(std::move(*filling));
    }
  }
  if (std::ranges::none_of(fillings, may_be_copy)) return changed;
  return CopyPropagator(function, tables).run(fillings) || changed;
}

}  // namespace spur::passes
