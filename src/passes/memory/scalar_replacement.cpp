#include "passes/memory/scalar_replacement.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/memory.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"
#include "ir/debug_info.hpp"
#include "passes/memory/copy_sources.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// A whole load or store costs an instruction per element, and the declared length of an array must
// not drive work. Elements that only access chains name are made on demand, so they need no limit.
constexpr uint32_t kMaxElementsCopied = 1024;
// Likewise for nested aggregates that no access chain enters. Past a few elements each, the
// variables of a function share the limit.
constexpr uint32_t kOwnUnchainedElements = 100;
constexpr uint32_t kMaxUnchainedElements = 1 << 14;

// The instructions that spelling out a variable's copies may take in any case, beside a few for
// each of its uses. Costlier variables of a function share an allowance, and are split only if all
// fit.
constexpr uint64_t kOwnCopyCost = 256;
constexpr uint64_t kSharedCopyCost = 1 << 14;

struct CopyCost {
  uint64_t instructions = 0;
  uint64_t allowed = kOwnCopyCost;
  uint64_t excess() const { return std::max(instructions, allowed) - allowed; }
};

// A load is spelled out unless only elements are taken from it, and a store for each element that
// anything asks for.
CopyCost copy_cost_of(Variable variable) {
  const uint64_t count = variable.value_type().element_count();
  uint64_t loads = 0;
  uint64_t stores = variable.initializer() && !variable.initializer().is_constant() ? 1 : 0;
  uint64_t asked = 0;
  CopyCost cost;
  for (const Use use : variable.uses()) {
    const Inst user = use.user();
    cost.allowed += 4;
    if (user.is(Op::Load)) {
      bool is_needed_whole = false;
      for (const Use next : user.uses()) {
        is_needed_whole |= !next.user().is(Op::CompositeExtract);
        ++asked;
      }
      loads += is_needed_whole ? 1 : 0;
    } else if (user.as<AccessChain>()) {
      ++asked;
    } else {
      ++(use.index() == Store::kPointer ? stores : loads);
    }
  }
  cost.instructions = loads * count + stores * (loads != 0 ? count : std::min(asked, count));
  return cost;
}

// An address of one element reaches its neighbours too, by arithmetic or by an index out of range.
bool stays_in_element(AccessChain chain) {
  if (chain.type().has(Trait::LogicalPointer)) return true;
  return stays_inside(chain, 1) && all_accesses(chain, [&](Use use) {
           const Inst user = use.user();
           const bool only_accesses =
               user.is(Op::Load, Op::LifetimeStart, Op::LifetimeStop) || is_store_target(use) ||
               (user.is(Op::CopyMemory) && !CopyMemory(user).has_access_operands());
           return only_accesses && root_of(user.operand(use.index())) == chain.base();
         });
}

// An element that is a variable of its own no longer shares the alignment of the whole.
void assume_least_alignment(AccessChain chain) {
  all_accesses(chain, [](Use use) {
    if (const auto access = use.user().as<LoadOrStore>())
      access.limit_alignment(least_alignment(access.pointer().type().pointee()).value_or(1));
    return true;
  });
}

class Splitter {
 public:
  Splitter(Function function, SplitPolicy policy)
      : function_(function),
        module_(function.module()),
        policy_(policy),
        loaded_part_(module_),
        innermost_(module_),
        first_relaxed_(module_) {}

  bool run() {
    for (const Variable original : local_variables(function_)) split_cheap_parts(original);
    if (!costly_.empty()) split_costly();
    return changed_;
  }

 private:
  struct Costly {
    Variable variable;
    uint64_t excess;
  };

  void enqueue(Variable variable) {
    if (variable.value_type().is(Op::TypeStruct, Op::TypeArray)) worklist_.push_back(variable);
  }

  void split_cheap_parts(Variable original) {
    own_unchained_ = 0;
    enqueue(original);
    drain_worklist();
  }

  void drain_worklist() {
    while (!worklist_.empty()) {
      const Variable variable = worklist_.pop();
      if (!should_split(variable)) continue;
      const uint64_t excess = holds_resources(variable) ? 0 : copy_cost_of(variable).excess();
      if (excess == 0) {
        split(variable);
      } else {
        costly_.push_back({variable, excess});
      }
    }
  }

  void split_costly() {
    // Splitting what a variable is copied to may leave only a few elements of it to be loaded.
    Vec<Costly> waiting = std::move(costly_);
    std::ranges::stable_sort(waiting, {}, &Costly::excess);
    for (const Costly& each : waiting) split_cheap_parts(each.variable);

    uint64_t left = policy_.saves_size ? 0 : kSharedCopyCost + 4 * code_size(function_);
    while (!costly_.empty()) {
      waiting = std::move(costly_);
      uint64_t total = 0;
      for (const Costly& each : waiting) total += each.excess;
      if (total > left) {
        for (const Costly& each : waiting) refuse(each.variable, left, "copied elements");
        return;
      }
      left -= total;
      for (const Costly& each : waiting) {
        own_unchained_ = 0;
        split(each.variable);
        drain_worklist();
      }
    }
  }

  // Such a value could not pass through a phi.
  static bool holds_resources(Variable variable) {
    return variable.value_type().has(Trait::Opaque, Trait::LogicalPointer);
  }

  bool should_split(Variable variable) {
    const Type type = variable.value_type();
    const uint32_t count = type.element_count();
    const bool is_past_indexes = count == 0 && type.length().is(Op::Constant);
    if (is_past_indexes && policy_.max_elements > INT32_MAX) return refuse(variable, INT32_MAX);
    if (count == 0 || count > policy_.max_elements || is_volatile(variable)) return false;
    bool has_chain = false;
    bool is_copied = variable.initializer() && !variable.initializer().is_constant();
    for (const Use use : variable.uses()) {
      const Inst user = use.user();
      if (const auto chain = user.as<AccessChain>()) {
        if (chain.index_count() == 0 || !selected_element(type, chain.index(0))) return false;
        if (!stays_in_element(chain)) return false;
        has_chain = true;
      } else if (user.is(Op::Load) || is_store_target(use) ? is_plain_access(user)
                                                           : is_plain_copy(user)) {
        is_copied = true;
      } else {
        return false;
      }
    }
    if (is_copied && type.has(Trait::StorageOnly)) return false;
    if (is_copied && count > kMaxElementsCopied) return refuse(variable, kMaxElementsCopied);
    if (has_chain) return true;
    if (!holds_resources(variable) && !policy_.splits_without_chains) return false;
    if (own_unchained_ + count <= kOwnUnchainedElements) {
      own_unchained_ += count;
      return true;
    }
    return (shared_unchained_ += count) < kMaxUnchainedElements ||
           refuse(variable, kMaxUnchainedElements);
  }

  bool refuse(Variable variable, uint64_t limit, std::string_view unit = "elements") const {
    if (!policy_.warns_at_limits) return false;
    module_.refusals.push_back(
        {variable, fmt::format("a variable is not split, since it would pass the limit of {} {}",
                               limit, unit)});
    return false;
  }

  bool is_relaxed_member(Type type, uint32_t index) {
    if (!type.is_struct() || !type.is_decorated()) return false;
    if (first_relaxed_[type] == 0) {
      first_relaxed_.set(type, is_relaxed_.size());
      is_relaxed_.resize(is_relaxed_.size() + type.element_count());
      for (const Annotation annotation : type.annotations()) {
        if (annotation.is_of_member() && annotation.member() < type.element_count() &&
            annotation.kind() == Decoration::RelaxedPrecision)
          is_relaxed_[first_relaxed_[type] + annotation.member()] = true;
      }
    }
    return is_relaxed_[first_relaxed_[type] + index];
  }

  void split(Variable variable) {
    changed_ = true;
    whole_ = variable;
    parts_.clear();
    part_index_.reset(0);
    if (variable.initializer() && !variable.initializer().is_constant())
      lower_initializer(variable);
    if (module_.may_contain(Op::CopyMemory)) {
      for (const Use use : variable.uses()) {
        if (const auto copy = use.user().as<CopyMemory>()) lower_copy(copy);
      }
    }
    // Stores come last, so that they can pass over the elements that nothing else has asked for.
    for (const Use use : variable.uses()) {
      const Inst user = use.user();
      if (const auto chain = user.as<AccessChain>()) {
        shorten(chain);
      } else if (const auto load = user.as<Load>()) {
        split_load(load);
      }
    }
    for (const Use use : variable.uses()) split_store(Store(use.user()));
    for (const DebugBinding declaration : debug_declarations_of(variable)) {
      for (const Part& part : parts_) declare_element(declaration, part.variable, part.index);
    }
    variable.erase();
    for (const Part& part : parts_) enqueue(part.variable);
  }

  Variable part(uint32_t index) {
    uint32_t& ordinal = part_index_.find_or_add(
        hash_combine(0, index), [&](uint32_t known) { return parts_[known - 1].index == index; });
    if (ordinal == 0) {
      parts_.push_back({index, create_part(index)});
      ordinal = parts_.size();
    }
    return parts_[ordinal - 1].variable;
  }

  Variable create_part(uint32_t index) {
    const Type type = whole_.value_type();
    const Variable created = add_variable(function_, type.element(index));
    if (whole_.has(Trait::RelaxedPrecision) || is_relaxed_member(type, index))
      module_.decorate(created, Decoration::RelaxedPrecision);
    declare_pointer_aliasing(created);
    if (const Inst initializer = whole_.initializer()) {
      const Inst element = Constant(initializer).element(index);
      if (element && !element.is_undef()) created.append_operand(element);
    }
    return created;
  }

  // Remembered, since each level of a deep array asks.
  Type innermost_element(Type type) {
    Vec<Type> arrays;
    for (; type.is_array() && !innermost_[type]; type = type.element(0)) arrays.push_back(type);
    if (type.is_array()) type = innermost_[type];
    for (const Type array : arrays) innermost_.set(array, type);
    return type;
  }

  // A variable that holds physical pointers must say whether they alias.
  void declare_pointer_aliasing(Variable variable) {
    const Type held = innermost_element(variable.value_type());
    if (!held.is_pointer() || held.storage() != StorageClass::PhysicalStorageBuffer) return;
    const bool is_restrict = static_cast<bool>(whole_.decoration(Decoration::RestrictPointer));
    module_.decorate(variable,
                     is_restrict ? Decoration::RestrictPointer : Decoration::AliasedPointer);
  }

  void shorten(AccessChain chain) {
    if (!chain.type().has(Trait::LogicalPointer)) assume_least_alignment(chain);
    const Variable element =
        part(selected_element(whole_.value_type(), chain.index(0)).value_or(0));
    if (chain.index_count() == 1) {
      // A duplicate pointer type is a different type, which a call would notice.
      if (!element.is_used()) element.set_type(chain.type());
      chain.replace_with(element);
      return;
    }
    OperandList operands = chain.indexes();
    operands[0] = element;
    chain.set_operands(operands);
  }

  void split_load(Load load) {
    const Builder builder = Builder::before(load);
    const uint32_t count = whole_.value_type().element_count();
    // Where only elements are taken, the whole need not be put together.
    loaded_part_.clear();
    const auto element_at = [&](uint32_t index) {
      const Variable holder = part(index);
      if (!loaded_part_[holder]) loaded_part_.set(holder, builder.load(holder));
      return loaded_part_[holder];
    };
    for (const Use use : load.uses()) {
      const auto extract = use.user().as<Extract>();
      if (!extract || extract.index_count() == 0 || extract.index(0) >= count) continue;
      const Inst element = element_at(extract.index(0));
      OperandList operands = extract.indexes();
      operands[0] = element;
      if (operands.size() > 1) {
        extract.set_operands(operands);
      } else if (extract.is_decorated()) {
        extract.rewrite(Op::CopyObject, operands);
      } else {
        extract.replace_with(element);
      }
    }
    if (!load.is_used()) {
      load.erase();
      return;
    }
    OperandList constituents;
    for (uint32_t i = 0; i < count; ++i) constituents.push_back(element_at(i));
    load.rewrite(Op::CompositeConstruct, constituents);
  }

  void split_store(Store store) {
    const Builder builder = Builder::before(store);
    const Inst value = store.value();
    const bool is_spelled_out = value.is(Op::CompositeConstruct) &&
                                value.operand_count() == whole_.value_type().element_count();
    for (const Part& part : parts_) {
      builder.store(part.variable, is_spelled_out ? value.operand(part.index)
                                                  : builder.extract(part.variable.value_type(),
                                                                    value, {literal(part.index)}));
    }
    store.erase();
  }

  struct Part {
    uint32_t index;
    Variable variable;
  };

  Function function_;
  Module& module_;
  SplitPolicy policy_;
  Vec<Variable> worklist_;
  uint32_t own_unchained_ = 0;
  uint64_t shared_unchained_ = 0;
  Variable whole_;
  Vec<Part> parts_;
  HashIndex part_index_;
  SideTable<Inst> loaded_part_;
  SideTable<Type> innermost_;
  Vec<Costly> costly_;
  // Each struct's members have a run of is_relaxed_.
  SideTable<uint32_t> first_relaxed_;
  Vec<bool> is_relaxed_ = {false};
  bool changed_ = false;
};

}  // namespace

bool split_aggregates(Function function, SplitPolicy policy) {
  return function.module().may_contain(Op::TypeStruct, Op::TypeArray) &&
         Splitter(function, policy).run();
}

}  // namespace spur::passes
