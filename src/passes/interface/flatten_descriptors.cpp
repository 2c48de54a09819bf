#include "passes/interface/flatten_descriptors.hpp"

#include "edit/declarations.hpp"
#include "edit/pointers.hpp"
#include "ir/builder.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// A runtime array counts as one of its elements. 0 if the length is unknown or too large.
uint32_t flat_length(Type type) {
  uint64_t length = 1;
  for (type = type.is_array() ? type : type.element(0); type.is_any_array();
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
           !use.user().operand(use.index()).type().pointee().is_any_array();
  });
}

class ArrayFlattener {
 public:
  explicit ArrayFlattener(Variable variable)
      : module_(variable.module()), variable_(variable), uint_(module_.int_type(32, false)) {}

  void run() {
    const Type nested = variable_.value_type();
    const Type element = nested.without_arrays();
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
      for (; type.is_any_array() && next < user.operand_count(); type = type.element(0))
        ordinal = combine(user, ordinal, type.element_count(), user.operand(next++));
      if (type.is_any_array()) {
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

}  // namespace

bool flatten_descriptor_arrays(Module& module, OnObstacle on_obstacle) {
  if (!module.may_contain(Op::TypeArray)) return false;
  bool changed = false;
  for (const Variable variable : global_variables(module)) {
    const Type type = variable.value_type();
    if (!type.is_any_array() || !type.element(0).is_array() ||
        !one_of(variable.storage(), StorageClass::UniformConstant, StorageClass::Uniform,
                StorageClass::StorageBuffer) ||
        !type.without_arrays().has(Trait::Opaque, Trait::Block, Trait::BufferBlock))
      continue;
    if (on_obstacle == OnObstacle::Skip && (flat_length(type) == 0 || !is_only_indexed(variable)))
      continue;
    ArrayFlattener(variable).run();
    changed = true;
  }
  return changed;
}

}  // namespace spur::passes
