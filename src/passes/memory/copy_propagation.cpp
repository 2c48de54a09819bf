#include "passes/memory/copy_propagation.hpp"

#include <algorithm>
#include <vector>

#include "analysis/call_graph.hpp"
#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "analysis/uniformity.hpp"
#include "analysis/value_origins.hpp"
#include "edit/layout_conversion.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"
#include "passes/memory/constant_tables.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Before SPIR-V 1.4, a value changes its layout element by element.
bool is_cheap_to_convert(Type from, Type to) {
  constexpr uint32_t kMaxParts = 64;
  if (from == to) return true;
  Vec<Type> parts = {from};
  for (uint32_t done = 0; done < parts.size(); ++done) {
    const Type part = parts[done];
    if (!part.is_struct() && !part.is_array()) continue;
    if (part.element_count() > kMaxParts - parts.size()) return false;
    for (uint32_t i = 0; i < part.element_count(); ++i) parts.push_back(part.element(i));
  }
  return !from.has(Trait::StorageOnly, Trait::Opaque) && can_convert_layout(from, to);
}

Block block_of(Inst place) { return place.is(Op::Label) ? Block(place) : place.block(); }

// Only a store of this invocation, or something that it does to synchronize, changes the memory.
bool changes_only_by_writes(Load load, Variable root) {
  using enum StorageClass;
  return one_of(root.storage(), Uniform, StorageBuffer, Workgroup, Private, Function) &&
         load.module().features.is_structured() && !is_coherent(load.pointer()) &&
         !root.value_type().has(Trait::Opaque, Trait::LogicalPointer);
}

bool may_overwrite(Inst inst, Inst pointer) {
  if (!effects_of(inst).has(Effect::Writes)) return false;
  return !inst.is(Op::Store) || !is_plain_access(inst) || may_alias(Store(inst).pointer(), pointer);
}

Type indexed_type(Type type, AccessChain chain) {
  for (uint32_t level = 0; level < chain.index_count(); ++level)
    type = type.element(index_value(chain.index(level)).value_or(0));
  return type;
}

class CopyPropagator {
 public:
  explicit CopyPropagator(Function function)
      : module_(function.module()),
        cfg_(Cfg::of(function)),
        position_(module_),
        tables_(module_),
        filled_at_(module_) {}

  bool run(std::vector<Filling>& fillings) {
    bool changed = false;
    std::erase_if(fillings, [&](const Filling& filling) {
      const bool is_table = ConstantTables::is_table(filling);
      if (is_table) changed |= tables_.add(filling);
      return is_table || filling.fills.empty();
    });
    if (fillings.empty()) return changed;

    number_instructions();
    const auto end_position = [&](const Fill& fill) { return position_[fill.end]; };
    for (Filling& filling : fillings) std::ranges::stable_sort(filling.fills, {}, end_position);
    std::erase_if(fillings, [&](const Filling& filling) { return !is_one_sequence(filling); });
    for (const Filling& filling : fillings)
      filled_at_.set(filling.variable, filling.fills.back().end);
    // Earlier copies first, so that a copy of a copy reaches the original.
    std::ranges::stable_sort(fillings, {},
                             [&](const Filling& it) { return end_position(it.fills.back()); });
    for (const Filling& filling : fillings) changed |= forward_copy(filling);
    return changed;
  }

 private:
  // A load of the copy, and the type that it would have in the source.
  struct Read {
    Load load;
    Type source_type;
  };
  // The place that a variable is a copy of, and the loads that read it.
  struct Source {
    Place place;
    Vec<Load, 4> loads;
    Inst begin;  // Nothing of the copy runs before it.
    bool may_change = false;
  };

  void number_instructions() {
    uint32_t count = 0;
    for (const Block block : cfg_.dominator_order()) {
      position_.set(block, ++count);
      for (const Inst inst : block.insts()) {
        if (!inst.has(Trait::DebugInfo)) position_.set(inst, ++count);
      }
    }
    budget_ = 8 * count + 1024;
  }

  // Either may be a block, which stands for its start.
  bool precedes(Inst first, Inst second) const {
    if (block_of(first) == block_of(second)) return position_[first] < position_[second];
    return cfg_.dominates(block_of(first), block_of(second));
  }

  bool is_one_sequence(const Filling& filling) const {
    if (filling.clearing && !precedes(filling.clearing, filling.fills[0].begin)) return false;
    for (uint32_t i = 1; i < filling.fills.size(); ++i) {
      const Fill& earlier = filling.fills[i - 1];
      const Fill& later = filling.fills[i];
      if (earlier.end != later.end && !precedes(earlier.end, later.begin)) return false;
    }
    return true;
  }

  bool stays_unchanged_after(Load load, Variable root) const {
    return sharing_of(root) == Sharing::ReadOnly || tables_.contains(root) ||
           (filled_at_[root] && precedes(filled_at_[root], load));
  }

  Source find_source(const Filling& filling) {
    Source source{.begin = filling.fills[0].begin};
    const auto accept = [&](Load load) {
      const auto root = root_of(load.pointer()).as<Variable>();
      if (!root || !is_plain_access(load)) return false;
      // Their places differ only in literals, so one load speaks for all of its block.
      if (source.loads.empty() || source.loads.back().block() != load.block())
        source.loads.push_back(load);
      if (precedes(load, source.begin)) source.begin = load;
      if (stays_unchanged_after(load, root)) return true;
      source.may_change = true;
      return changes_only_by_writes(load, root);
    };
    for (const Fill& fill : filling.fills) {
      Place whole = origin_of(fill.store.value(), accept, budget_);
      for (auto part = fill.path; !part.empty();) {
        if (whole.path.empty() || whole.path.pop() != part.pop()) return {};
      }
      if (!whole || (source.place && whole != source.place)) return {};
      source.place = whole;
    }
    const auto is_ready = [&](Operand index) {
      if (!index.is_id) return true;
      const Inst value = module_.at(index.value);
      return value.is_global() || value.is(Op::FunctionParameter) ||
             precedes(value, filling.fills[0].begin);
    };
    return std::ranges::all_of(source.place.path, is_ready) ? source : Source();
  }

  // The innermost of the pointers that led to the source that holds all of it.
  static Inst enclosing_pointer(const Source& source) {
    Inst pointer = source.loads[0].pointer();
    while (place_of(pointer).path.size() > source.place.path.size())
      pointer = AccessChain(pointer).base();
    return pointer;
  }

  // Walks back from each read to the beginning of the copy, which dominates them all.
  bool may_change_before(std::span<const Read> reads, const Source& source) {
    const Inst pointer = enclosing_pointer(source);
    InstSet passed(module_);
    Vec<Inst> pending;
    for (const Read& read : reads) pending.push_back(read.load);
    while (!pending.empty()) {
      for (Inst inst = pending.pop(); inst != source.begin && passed.insert(inst);
           inst = inst.previous()) {
        if (!inst.has(Trait::DebugInfo)) {
          if (budget_ == 0 || may_overwrite(inst, pointer)) return true;
          --budget_;
        }
        if (inst.previous()) continue;
        for (const Block block : cfg_.predecessors(inst.block())) pending.push_back(block.last());
        break;
      }
    }
    return false;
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
    if (!uniformity_) uniformity_.emplace(cfg_);
    return uniformity_->is_uniform(value);
  }

  bool can_read_source_instead(Inst load, Type source_type, const Filling& filling,
                               const Source& source) const {
    constexpr uint32_t kMaxBlocks = 8;
    if (!is_cheap_to_convert(source_type, load.type()) || !precedes(filling.fills.back().end, load))
      return false;
    // An image is accessed where it is used, and that does not move.
    if (source_type.has(Trait::Opaque) || std::ranges::none_of(source.place.path, &Operand::is_id))
      return true;
    return source.loads.size() <= kMaxBlocks && std::ranges::all_of(source.loads, [&](Load read) {
             return may_move_to(read, load.block(), cfg_);
           });
  }

  // Nothing if the source cannot serve them all. Its pointer is made where the filling begins, so
  // the chains that stay must come after that.
  std::optional<Vec<Read>> find_reads(const Filling& filling, const Source& source) {
    struct Pointer {
      Inst inst;
      Type source_type;
      bool is_available;
    };
    Vec<Read> reads;
    Vec<Pointer> pointers = {{filling.variable, source.place.type(), true}};
    while (!pointers.empty()) {
      const Pointer pointer = pointers.pop();
      for (const Use use : pointer.inst.uses()) {
        const Inst user = use.user();
        if (const auto chain = user.as<AccessChain>()) {
          if (!can_index(pointer.source_type, chain, source.place.variable.storage()))
            return std::nullopt;
          pointers.push_back({chain, indexed_type(pointer.source_type, chain),
                              pointer.is_available && precedes(filling.fills[0].begin, chain)});
        } else if (const auto load = user.as<Load>()) {
          if (!pointer.is_available ||
              !can_read_source_instead(load, pointer.source_type, filling, source))
            return std::nullopt;
          reads.push_back({load, pointer.source_type});
        }
      }
    }
    return reads;
  }

  bool forward_copy(const Filling& filling) {
    const Variable variable = filling.variable;
    const Source source = find_source(filling);
    if (!source.place || source.place.variable == variable) return false;
    const Type type = source.place.type();
    const bool is_alike = type.op() == variable.value_type().op() ||
                          (type.is_any_array() && variable.value_type().is_array());
    const std::optional<Vec<Read>> reads = is_alike ? find_reads(filling, source) : std::nullopt;
    if (!reads || (source.may_change && may_change_before(*reads, source))) return false;

    const Inst pointer = pointer_to(source, filling.fills[0].begin);
    Vec<Inst> values;
    for (const Fill& fill : filling.fills) {
      values.push_back(fill.store.value());
      fill.store.erase();
    }
    if (filling.clearing) filling.clearing.erase();
    retype_chains(variable, type, source.place.variable.storage());
    for (const Use use : variable.uses()) use.set(pointer);
    variable.erase();
    for (const Read& read : *reads) retype_load(read);
    for (const Inst value : values) erase_if_unused(value);
    return true;
  }

  Inst pointer_to(const Source& source, Inst begin) {
    const Inst loaded_from = source.loads[0].pointer();
    if (place_of(loaded_from) == source.place) return loaded_from;
    if (source.place.path.empty()) return source.place.variable;
    OperandList indexes;
    for (const Operand index : source.place.path)
      indexes.push_back(index.is_id ? index : module_.uint_constant(index.value));
    const Inst pointer =
        Builder::before(begin).access_chain(source.place.type(), source.place.variable, indexes);
    position_.set(pointer, position_[begin]);
    return pointer;
  }

  void retype_load(const Read& read) {
    if (read.load.type() == read.source_type) return;
    const Builder builder = Builder::before(read.load);
    const Load load = builder.load(read.load.pointer());
    position_.set(load, position_[read.load]);
    const Inst converted = convert_layout(load, read.load.type(), builder);
    copy_value_decorations(read.load, converted);
    read.load.replace_with(converted);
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

  Module& module_;
  const Cfg& cfg_;
  uint32_t budget_ = 0;  // Of steps back from a value or a read, which keeps the pass linear.
  SideTable<uint32_t> position_;
  ConstantTables tables_;
  SideTable<Inst> filled_at_;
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
  std::vector<Filling> fillings;
  for (const Variable variable : variables) {
    const Type type = variable.value_type();
    if (!type.is_scalar() && type.element_count() == 0) continue;
    if (std::optional<Filling> filling = find_filling(variable))
      fillings.push_back(std::move(*filling));
  }
  return (!fillings.empty() && CopyPropagator(function).run(fillings)) || changed;
}

}  // namespace spur::passes
