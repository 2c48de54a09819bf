#include "passes/instrument/layouts.hpp"

#include "analysis/call_graph.hpp"
#include "ir/more_ops.hpp"

namespace spur::instrument {
namespace {

using namespace ir;

Type accessed_type(Inst access, Inst pointer) {
  constexpr uint32_t kAtomicStoreValue = 3;
  if (const Type pointee = pointer.type().pointee()) return pointee;
  if (const auto store = access.as<Store>()) return store.value().type();
  if (const auto copy = access.as<CopyMemory>())
    return (pointer == copy.target() ? copy.source() : copy.target()).type().pointee();
  if (access.is(Op::AtomicStore)) return access.operand(kAtomicStoreValue).type();
  return access.type();
}

}  // namespace

Layouts::Layouts(Module& module)
    : first_member_(module), member_around_(module), types_(module), holds_address_(module) {
  const auto is_or_holds_address = [&](Inst part) {
    return Type(part).is_pointer() || holds_address(Type(part));
  };
  for (const Type type : module.section<Type>(Section::Globals)) {
    types_.add(type);
    if (type.is_struct()) {
      first_member_.set(type, members_.size());
      members_.append(member_layouts(type));
    }
    if (!type.is_struct() && !type.is_array()) continue;
    type.for_each_id([&](Inst part) {
      if (is_or_holds_address(part)) holds_address_.insert(type);
    });
  }
  for (const Function function : module.functions())
    for_each_inst(function, [&](Inst inst) { add_pointer(inst); });
}

void Layouts::add_pointer(Inst pointer) {
  if (pointer.is(Op::CopyObject))
    member_around_.set(pointer, member_around_[Copy(pointer).source()]);
  const auto chain = as_inward_chain(pointer);
  if (!chain) return;
  uint32_t around = member_around_[chain.base()];
  Type type = chain.type_at(0);
  for (uint32_t i = chain.first_index(); i < chain.operand_count(); ++i) {
    const uint32_t index = index_value(chain.operand(i)).value_or(0);
    if (type.is_struct()) around = member_number(type, index);
    type = type.element(index);
  }
  member_around_.set(pointer, around);
}

uint32_t Layouts::extent_of_access(Inst access, Inst pointer) const {
  if (access.is(Op::ArrayLength, Op::UntypedArrayLengthKHR)) return 0;
  if (access.is(Op::CopyMemorySized)) return index_value(AnyMemoryCopy(access).size()).value_or(0);
  const Type type = accessed_type(access, pointer);
  return type ? saturate(types_[type].extent(around(pointer))) : 0;
}

bool accesses_memory_through(Inst inst, uint32_t operand) {
  if (!inst.is_id(operand) || !inst.operand(operand).type().is_pointer()) return false;
  if (inst.is(Op::Store)) return operand == Store::kPointer;
  if (inst.is(Op::FunctionCall, Op::ExtInst, Op::Variable, Op::Phi) || inst.as<Terminator>() ||
      inst.has(Trait::DebugInfo))
    return false;
  return effects(inst.op()).has(Effect::Reads, Effect::Writes);
}

}  // namespace spur::instrument
