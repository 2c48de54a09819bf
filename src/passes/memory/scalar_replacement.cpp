#include "passes/memory/scalar_replacement.hpp"

#include <fmt/core.h>

#include "analysis/memory.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"
#include "ir/debug_info.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// A whole load or store costs an instruction per element, and the declared length of an array must
// not drive work. Elements that only access chains name are made on demand, so they need no limit.
constexpr uint32_t kMaxElementsCopied = 1024;
// Likewise for nested aggregates that no access chain enters.
constexpr uint32_t kMaxUnchainedElements = 1 << 14;

bool is_relaxed_member(Type type, uint32_t index) {
  if (!type.is_struct() || !type.is_decorated()) return false;
  for (const Inst annotation : type.annotations()) {
    if (annotation.is(Op::MemberDecorate) && annotation.word(0) == index &&
        annotation.word(1) == raw(Decoration::RelaxedPrecision))
      return true;
  }
  return false;
}

class Splitter {
 public:
  Splitter(Function function, SplitPolicy policy)
      : function_(function), module_(function.module()), policy_(policy) {}

  bool run() {
    bool changed = false;
    for (const Variable original : local_variables(function_)) {
      unchained_elements_ = 0;
      enqueue(original);
      while (!worklist_.empty()) {
        const Variable variable = worklist_.pop();
        if (!should_split(variable)) continue;
        split(variable);
        changed = true;
      }
    }
    return changed;
  }

 private:
  void enqueue(Variable variable) {
    if (variable.value_type().is(Op::TypeStruct, Op::TypeArray)) worklist_.push_back(variable);
  }

  bool should_split(Variable variable) {
    const Type type = variable.value_type();
    const uint32_t count = type.element_count();
    const bool is_past_indexes = count == 0 && type.is_array() && type.operand(1).is(Op::Constant);
    if (is_past_indexes && policy_.max_elements > INT32_MAX) return refuse(variable, INT32_MAX);
    if (count == 0 || count > policy_.max_elements || is_volatile(variable)) return false;
    bool has_chain = false;
    bool is_copied = variable.initializer() && !variable.initializer().is_constant();
    for (const Use use : variable.uses()) {
      const Inst user = use.user();
      if (const auto chain = user.as<AccessChain>()) {
        if (chain.index_count() == 0 || !selected_element(type, chain.index(0))) return false;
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
    // A struct that holds a resource could not pass through a phi.
    const bool must_split = type.has(Trait::Opaque, Trait::LogicalPointer);
    if (!must_split && !policy_.splits_without_chains) return false;
    return (unchained_elements_ += count) < kMaxUnchainedElements ||
           refuse(variable, kMaxUnchainedElements);
  }

  bool refuse(Variable variable, uint32_t limit) const {
    if (!policy_.warns_at_limits) return false;
    module_.refusals.push_back(
        {variable, fmt::format("a variable is not split, since it would pass the limit of {} "
                               "elements",
                               limit)});
    return false;
  }

  void split(Variable variable) {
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
    for (const Use use : variable.debug_uses()) {
      if (!is_debug_declaration(use.user())) continue;
      for (const Part& part : parts_)
        declare_element(DebugBinding(use.user()), part.variable, part.index);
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

  // A variable that holds physical pointers must say whether they alias.
  void declare_pointer_aliasing(Variable variable) {
    Type held = variable.value_type();
    while (held.is_array()) held = held.element(0);
    if (!held.is_pointer() || held.storage() != StorageClass::PhysicalStorageBuffer) return;
    const bool is_restrict = static_cast<bool>(whole_.decoration(Decoration::RestrictPointer));
    module_.decorate(variable,
                     is_restrict ? Decoration::RestrictPointer : Decoration::AliasedPointer);
  }

  void shorten(AccessChain chain) {
    const Variable element =
        part(selected_element(whole_.value_type(), chain.index(0)).value_or(0));
    if (chain.index_count() == 1) {
      // A duplicate pointer type is a different type, which a call would notice.
      if (!element.is_used()) element.set_type(chain.type());
      chain.replace_with(element);
      return;
    }
    OperandList operands = chain.raw_operands(1);
    operands[0] = element;
    chain.set_operands(operands);
  }

  void split_load(Load load) {
    const Builder builder = Builder::before(load);
    const uint32_t count = whole_.value_type().element_count();
    // Where only elements are taken, the whole need not be put together.
    Vec<Inst> elements(count);
    for (const Use use : load.uses()) {
      const auto extract = use.user().as<Extract>();
      if (!extract || extract.index_count() == 0 || extract.index(0) >= count) continue;
      Inst& element = elements[extract.index(0)];
      if (!element) element = builder.load(part(extract.index(0)));
      OperandList operands = extract.raw_operands(1);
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
    for (uint32_t i = 0; i < count; ++i)
      constituents.push_back(elements[i] ? elements[i] : builder.load(part(i)));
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
  uint32_t unchained_elements_ = 0;
  Variable whole_;
  Vec<Part> parts_;
  HashIndex part_index_;
};

}  // namespace

bool split_aggregates(Function function, SplitPolicy policy) {
  return function.module().may_contain(Op::TypeStruct, Op::TypeArray) &&
         Splitter(function, policy).run();
}

}  // namespace spur::passes
