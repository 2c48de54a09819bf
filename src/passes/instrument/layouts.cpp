#include "passes/instrument/layouts.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "edit/declarations.hpp"

namespace spur::instrument {
namespace {

using namespace ir;

uint32_t scalar_size(Type type) { return type.is_pointer() ? 8 : type.width() / 8; }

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
    : first_member_(module),
      member_around_(module),
      struct_extent_(module),
      holds_address_(module) {
  const auto is_or_holds_address = [&](Inst part) {
    return Type(part).is_pointer() || holds_address(Type(part));
  };
  for (const Type type : module.section<Type>(Section::Globals)) {
    if (type.is_struct()) add_struct(type);
    if (!type.is_struct() && !type.is_array()) continue;
    type.for_each_id([&](Inst part) {
      if (is_or_holds_address(part)) holds_address_.insert(type);
    });
  }
  for (const Function function : module.functions())
    for_each_inst(function, [&](Inst inst) { add_pointer(inst); });
}

void Layouts::add_struct(Type structure) {
  const uint32_t first = members_.size();
  first_member_.set(structure, first);
  members_.resize(first + structure.element_count());
  for (const Inst annotation : structure.annotations()) {
    if (!annotation.is(Op::MemberDecorate) || annotation.word(0) >= structure.element_count())
      continue;
    MemberLayout& layout = members_[first + annotation.word(0)];
    const std::optional<Decoration> kind = decoration_kind(annotation);
    if (kind == Decoration::Offset) layout.offset = annotation.word(2);
    if (kind == Decoration::MatrixStride) layout.matrix_stride = annotation.word(2);
    if (kind == Decoration::RowMajor) layout.is_row_major = true;
  }
  uint64_t end = 0;
  for (uint32_t i = 0; i < structure.element_count(); ++i) {
    const MemberLayout layout = members_[first + i];
    end = std::max(end, uint64_t{layout.offset} + extent(structure.element(i), layout));
  }
  struct_extent_.set(structure, saturate(end));
}

void Layouts::add_pointer(Inst pointer) {
  if (pointer.is(Op::CopyObject)) member_around_.set(pointer, member_around_[pointer.operand(0)]);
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

uint32_t Layouts::stride(Type type, MemberLayout layout) {
  if (type.is_matrix())
    return layout.is_row_major ? scalar_size(type.element(0).lane_type()) : layout.matrix_stride;
  if (type.is(Op::TypeVector, Op::TypeVectorIdEXT)) {
    const bool is_column_of_rows = layout.is_row_major && layout.matrix_stride != 0;
    return is_column_of_rows ? layout.matrix_stride : scalar_size(type.element(0));
  }
  return decoration_value(type, Decoration::ArrayStride).value_or(0);
}

uint32_t Layouts::extent(Type type, MemberLayout layout) const {
  uint64_t to_last = 0;
  for (; !type.is_struct() && type.element(0); type = type.element(0)) {
    // Of an array whose length is not known now, only the first element counts.
    const uint64_t count = std::max(type.element_count(), 1U);
    to_last = saturate(to_last + (count - 1) * stride(type, layout));
  }
  return saturate(to_last + (type.is_struct() ? struct_extent_[type] : scalar_size(type)));
}

uint32_t Layouts::extent_of_access(Inst access, Inst pointer) const {
  if (access.is(Op::ArrayLength, Op::UntypedArrayLengthKHR)) return 0;
  if (access.is(Op::CopyMemorySized)) return index_value(access.operand(2)).value_or(0);
  return extent(accessed_type(access, pointer), around(pointer));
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
