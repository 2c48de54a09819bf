#include "passes/interface/descriptors.hpp"

#include <algorithm>
#include <tuple>

#include "analysis/inst_effects.hpp"
#include "edit/blocks.hpp"
#include "edit/cloner.hpp"
#include "edit/declarations.hpp"
#include "edit/pointers.hpp"
#include "edit/ssa_repair.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMostCases = 16383;
// An instruction with several such indexes gets the product of their cases.
constexpr uint32_t kMostCasesInAll = 1 << 18;

bool is_any_array(Type type) { return type.is(Op::TypeArray, Op::TypeRuntimeArray); }

Type innermost_element(Type type) {
  while (is_any_array(type)) type = type.element(0);
  return type;
}

// A runtime array counts as one of its elements. 0 if the length is unknown or too large.
uint32_t flat_length(Type type) {
  uint64_t length = 1;
  for (type = type.is_array() ? type : type.element(0); is_any_array(type);
       type = type.element(0)) {
    length *= type.element_count();
    if (length > INT32_MAX) return 0;
  }
  return length;
}

// Whether every use goes all the way down to an element.
bool is_only_indexed(Variable variable) {
  return all_accesses(variable, [](Use use) {
    return use.user().is_global() ||
           !is_any_array(use.user().operand(use.index()).type().pointee());
  });
}

class ArrayFlattener {
 public:
  explicit ArrayFlattener(Variable variable)
      : module_(variable.module()), variable_(variable), uint_(module_.int_type(32, false)) {}

  void run() {
    const Type nested = variable_.value_type();
    const Type element = innermost_element(nested);
    const uint32_t length = flat_length(nested);
    if (length == 0) refuse("its length is unknown or too large");
    pending_.push_back({variable_, {}});
    while (!pending_.empty()) follow(pending_.pop());
    for (const Inst pointer : partial_) pointer.erase();
    const Inst flat = nested.is_array() ? module_.intern(Op::TypeArray, {},
                                                         {element, module_.constant(uint_, length)})
                                        : module_.intern(Op::TypeRuntimeArray, {}, {element});
    retype_variable(variable_, Type(flat));
  }

 private:
  // A pointer to an array, and which array of its depth that is.
  struct Subarray {
    Inst pointer;
    Inst ordinal;
  };

  [[noreturn]] void refuse(std::string_view reason) const {
    fail(ErrorKind::InvalidModule, "cannot flatten {}: {}", describe(variable_), reason);
  }

  void follow(Subarray from) {
    Vec<Inst> users;
    for (const Use use : from.pointer.uses()) {
      if (!use.user().is_global()) users.push_back(use.user());
    }
    for (const Inst user : users) {
      if (!user.as<AccessChain>() && !user.is(Op::CopyObject))
        refuse(fmt::format("{} uses a whole array", grammar::name(user.op())));
      Type type = from.pointer.type().pointee();
      Inst ordinal = from.ordinal;
      uint32_t next = 1;
      for (; is_any_array(type) && next < user.operand_count(); type = type.element(0))
        ordinal = combine(user, ordinal, type.element_count(), user.operand(next++));
      if (is_any_array(type)) {
        pending_.push_back({user, ordinal});
        partial_.push_back(user);
        continue;
      }
      OperandList operands = {variable_, ordinal};
      operands.append(user.raw_operands(next));
      user.set_operands(operands);
    }
  }

  Inst combine(Inst place, Inst outer, uint32_t length, Inst index) const {
    if (!outer) return index;
    if (index_value(outer) && index_value(index))
      return module_.uint_constant(*index_value(outer) * length + *index_value(index));
    const Builder builder = Builder::before(place);
    const auto as_word = [&](Inst value) {
      return value.type().width() == 32 ? value : builder.make(Op::UConvert, uint_, {value});
    };
    const Inst row = builder.make(Op::IMul, uint_, {as_word(outer), module_.uint_constant(length)});
    const Inst sum = builder.make(Op::IAdd, uint_, {row, as_word(index)});
    if (outer.has(Trait::NonUniform) || index.has(Trait::NonUniform))
      module_.decorate(sum, Decoration::NonUniform);
    return sum;
  }

  Module& module_;
  Variable variable_;
  Type uint_;
  Vec<Subarray> pending_;
  Vec<Inst> partial_;
};

// A pointer or a handle, which each case has to compute for itself.
bool is_handle(Inst value) { return value.type().has(Trait::Opaque, Trait::LogicalPointer); }

bool has_value(Inst inst) { return inst.type() && !inst.type().is_void(); }

bool can_branch_around_users(Inst chain) {
  InstSet seen(chain.module());
  Vec<Inst> handles = {chain};
  while (!handles.empty()) {
    for (const Use use : handles.pop().uses()) {
      const Inst user = use.user();
      if (user.is(Op::Phi) || user.as<Terminator>() || user.is_global()) return false;
      if (is_handle(user) ? !is_removable(user)
                          : has_value(user) && !can_pass_through_phi(user.type()))
        return false;
      if (is_handle(user) && seen.insert(user)) handles.push_back(user);
    }
  }
  return true;
}

// `path` leads from the access chain to an operand of `consumer`. The last element is the default.
void branch_around(Inst consumer, std::span<const Inst> path, uint32_t length) {
  Module& module = consumer.module();
  const Inst index = AccessChain(path.front()).index(0);
  if (consumer.block().is_loop_header()) split_block_before(consumer);
  const Block head = consumer.block();
  const Block merge = split_block_before(consumer);
  const Phi result = has_value(consumer) ? add_phi(merge, consumer.type()) : Phi();
  OperandList targets = {index, merge};
  Block arm = head;
  for (uint32_t element = 0; element < length; ++element) {
    arm = head.function().add_block_after(arm);
    const Inst end = Builder::at_end(arm, consumer.location()).jump(merge);
    Inst replaced = index;
    Inst copy = module.uint_constant(element);
    for (size_t step = 0; step <= path.size(); ++step) {
      const Inst original = step < path.size() ? path[step] : consumer;
      const Inst next = clone_before(original, end);
      for (uint32_t i = 0; i < next.operand_count(); ++i) {
        if (next.raw_operand(i) == Operand(replaced)) next.set_operand(i, copy);
        if (step == 0 && i == 1) break;
      }
      replaced = original;
      copy = next;
    }
    if (result) result.add_input(copy, arm);
    if (element + 1 == length) break;
    targets.push_back(literal(element));
    if (index.type().width() > 32) targets.push_back(literal(0));
    targets.push_back(arm);
  }
  targets[1] = arm;
  head.terminator().rewrite(Op::Switch, targets);
  head.set_merge(Op::SelectionMerge, {merge, literal(SelectionControlMask::None)});
  if (result) {
    copy_value_decorations(consumer, result);
    consumer.replace_uses_with(result);
  }
  consumer.erase();
}

void branch_around_users(AccessChain chain, uint32_t length, uint32_t& cases_made) {
  Vec<Inst> path = {chain};
  while (!path.empty()) {
    if (!path.back().is_used()) {
      path.pop().erase();
    } else if (const Inst user = (*path.back().uses()).user(); is_handle(user)) {
      path.push_back(user);
    } else {
      if ((cases_made += length) > kMostCasesInAll)
        fail(ErrorKind::LimitExceeded, "the descriptor indexes would need over {} cases",
             kMostCasesInAll);
      branch_around(user, path, length);
    }
  }
}

}  // namespace

bool switch_descriptor_set(Module& module, uint32_t from, uint32_t to) {
  bool changed = false;
  for (const Inst decoration : module.section(Section::Decorations)) {
    if (!decoration.is(Op::Decorate) || decoration_kind(decoration) != Decoration::DescriptorSet ||
        decoration.word(1) != from)
      continue;
    decoration.set_word(1, to);
    changed = from != to;
  }
  return changed;
}

bool resolve_binding_conflicts(Module& module) {
  struct Claim {
    uint32_t set, binding;
    bool is_sampler;
    Handle variable;
    uint32_t entry_point;
  };
  Vec<Claim> claims;
  uint32_t entry_count = 0;
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints)) {
    for (const Inst used : variables_used_by(entry_point.function())) {
      const auto set = decoration_value(used, Decoration::DescriptorSet);
      const auto binding = decoration_value(used, Decoration::Binding);
      const bool is_sampler = innermost_element(used.type().pointee()).is(Op::TypeSampler);
      if (set && binding)
        claims.push_back({*set, *binding, is_sampler, used.handle(), entry_count});
    }
    ++entry_count;
  }
  std::ranges::sort(claims, {}, [](const Claim& claim) {
    return std::tuple(claim.set, claim.binding, claim.is_sampler, claim.variable);
  });

  // For each entry point, the set in the upper half and its first free binding in the lower.
  Vec<uint64_t> first_free(entry_count, 0);
  bool changed = false;
  for (const Claim* first = claims.begin(); first != claims.end();) {
    const Inst variable = module.at(first->variable);
    const Claim* last = first;
    uint64_t place = uint64_t{first->set} << 32 | first->binding;
    for (; last != claims.end() && last->variable == first->variable; ++last)
      place = std::max(place, first_free[last->entry_point]);
    if (place >> 32 != first->set)
      fail(ErrorKind::LimitExceeded, "no binding is left for {}", describe(variable));
    changed |= static_cast<uint32_t>(place) != first->binding;
    set_decoration_value(variable, Decoration::Binding, static_cast<uint32_t>(place));
    for (; first != last; ++first) first_free[first->entry_point] = place + 1;
  }
  return changed;
}

bool flatten_descriptor_arrays(Module& module, OnObstacle on_obstacle) {
  bool changed = false;
  for (const Variable variable : global_variables(module)) {
    const Type type = variable.value_type();
    if (!is_any_array(type) || !type.element(0).is_array() ||
        !one_of(variable.storage(), StorageClass::UniformConstant, StorageClass::Uniform,
                StorageClass::StorageBuffer) ||
        !innermost_element(type).has(Trait::Opaque, Trait::Block, Trait::BufferBlock))
      continue;
    if (on_obstacle == OnObstacle::Skip && (flat_length(type) == 0 || !is_only_indexed(variable)))
      continue;
    ArrayFlattener(variable).run();
    changed = true;
  }
  return changed;
}

bool switch_on_descriptor_indexes(Module& module) {
  InstSet is_edited(module);
  uint32_t cases_made = 0;
  for (const Variable variable : global_variables(module)) {
    const uint32_t length = variable.value_type().element_count();
    if (!variable.value_type().is_array() || length == 0 ||
        !variable.decoration(Decoration::Binding))
      continue;
    Vec<AccessChain> chains;
    for (const Use use : variable.uses()) {
      const auto chain = use.user().as<AccessChain>();
      if (chain && chain.index_count() > 0 && !chain.index(0).is_constant())
        chains.push_back(chain);
    }
    for (const AccessChain chain : chains) {
      if (length > kMostCases)
        fail(ErrorKind::LimitExceeded, "{} is too long for a switch", describe(variable));
      if (length > 1 && !can_branch_around_users(chain)) continue;
      is_edited.insert(chain.block().function());
      if (length == 1) {
        chain.set_operand(1, module.uint_constant(0));
      } else {
        branch_around_users(chain, length, cases_made);
      }
    }
  }
  bool changed = false;
  for (const Function function : module.functions()) {
    if (!is_edited.contains(function)) continue;
    localize_image_handles(function);
    changed = true;
  }
  return changed;
}

}  // namespace spur::passes
