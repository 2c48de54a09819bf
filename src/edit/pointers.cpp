#include "edit/pointers.hpp"

#include "analysis/memory.hpp"

namespace spur::ir {

std::optional<uint32_t> selected_element(Type aggregate, Inst index) {
  const uint32_t count = aggregate.element_count();
  if (!index.is_constant() || count == 0) return std::nullopt;
  const uint32_t element = index_value(index).value_or(count);
  if (element < count) return element;
  return aggregate.is_array() ? std::optional(count - 1) : std::nullopt;
}

Vec<Variable> local_variables(Function function) {
  Vec<Variable> variables;
  for (const Inst inst : function.entry().insts()) {
    if (inst.is(Op::Variable)) {
      if (Variable(inst).value_type()) variables.push_back(Variable(inst));
    } else if (!inst.has(Trait::DebugInfo) && !inst.is(Op::UntypedVariableKHR)) {
      break;
    }
  }
  return variables;
}

bool has_local_variables(Function function) {
  Inst first = function.entry().first();
  while (first.has(Trait::DebugInfo)) first = first.next();
  return first.is(Op::Variable, Op::UntypedVariableKHR);
}

bool propagate_storage_class(Inst root) {
  const StorageClass storage = root.type().storage();
  bool changed = false;
  Vec<Inst> pointers = {root};
  while (!pointers.empty()) {
    for (const Use use : pointers.pop().uses()) {
      const Inst user = use.user();
      const bool is_derived = user.is(Op::AccessChain, Op::InBoundsAccessChain, Op::PtrAccessChain,
                                      Op::InBoundsPtrAccessChain, Op::CopyObject);
      if (!is_derived || use.index() != 0 || !user.type().pointee()) continue;
      if (user.type().storage() != storage) {
        user.set_type(root.module().pointer_type(storage, user.type().pointee()));
        changed = true;
      }
      pointers.push_back(user);
    }
  }
  return changed;
}

Inst pointer_behind(Inst value, StorageClass storage, const Builder& place) {
  constexpr uint32_t kMaxDepth = 16;
  Vec<uint32_t> reversed_path;
  Inst source = value;
  for (uint32_t depth = 0; depth < kMaxDepth && source.is(Op::CompositeExtract, Op::CopyObject);
       ++depth) {
    const auto extract = source.as<Extract>();
    for (uint32_t level = extract ? extract.index_count() : 0; level-- > 0;)
      reversed_path.push_back(extract.index(level));
    source = Unary(source).input();
  }
  const Inst whole = source.is(Op::Load) ? Load(source).pointer() : Inst();
  if (!whole || !whole.type().pointee() || whole.type().storage() != storage) return {};
  if (reversed_path.empty()) return whole;
  OperandList indexes;
  while (!reversed_path.empty())
    indexes.push_back(value.module().uint_constant(reversed_path.pop()));
  const Inst pointer = place.access_chain(value.type(), whole, indexes);
  if (whole.has(Trait::NonUniform)) value.module().decorate(pointer, Decoration::NonUniform);
  return pointer;
}

bool is_plain_copy(Inst inst) {
  const auto copy = inst.as<CopyMemory>();
  if (!copy || copy.has_access_operands()) return false;
  const Type type = copy.target().type().pointee();
  return type && type == copy.source().type().pointee() && !type.has(Trait::StorageOnly) &&
         !is_volatile(copy.source()) && !is_volatile(copy.target());
}

void lower_copy(CopyMemory copy) {
  const Builder builder = Builder::before(copy);
  builder.store(copy.target(), builder.load(copy.source()));
  copy.erase();
}

void lower_initializer(Variable variable) {
  if (!variable.initializer()) return;
  Builder::after(variable).store(variable, variable.initializer());
  variable.remove_initializer();
}

}  // namespace spur::ir
