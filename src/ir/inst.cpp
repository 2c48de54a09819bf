#include "ir/inst.hpp"

#include "ir/debug_info.hpp"
#include "ir/module.hpp"
#include "ir/ops.hpp"
#include "semantics/obligations.hpp"

namespace spur::ir {
namespace {

void take_out(Graph& graph, Handle handle) {
  graph.truncate_operands(handle, 0);
  graph.remove_from_parent(handle);
  graph.record(handle).traits |= raw(Trait::Erased);
}

[[gnu::noinline]] void erase_side_data(Inst inst) {
  if (inst.as<Annotation>()) return inst.module().detach_annotation(inst);
  for (const Inst annotation : inst.annotations()) take_out(inst.graph(), annotation.handle());
  inst.edit().annotation = 0;
  if (inst.has(Trait::DebugUses) && !inst.has(Trait::DebugInfo)) release_debug_uses(inst);
}

void erase_children(Inst holder) {
  const Body body = holder.graph().body(holder.handle());
  for (const Inst child : Children<Inst>(&holder.graph(), body.first)) child.erase();
  if (holder.is(Op::Label) && body.head != 0) holder.at(body.head).erase();
  if (holder.is(Op::Function)) erase_children(holder.at(body.head));
}

[[gnu::noinline]] void erase_holder(Inst holder) {
  erase_children(holder);
  holder.graph().note_cfg_change(holder.is(Op::Label) ? holder.record().parent : holder.handle());
  take_out(holder.graph(), holder.handle());
  erase_side_data(holder);
}

void drop_unsuited_decorations(Inst inst, Op new_op) {
  for (const Annotation annotation : inst.annotations()) {
    const std::optional<Decoration> kind = annotation.kind();
    if (kind && !survives_change_of_opcode(*kind, new_op)) annotation.erase();
  }
}

}  // namespace

OperandList Inst::raw_operands(uint32_t first) const {
  OperandList list;
  const std::span<const Slot> all = graph().slots_of(record());
  if (first >= all.size()) return list;
  Operand* out = list.extend(all.size() - first);
  for (const Slot& held : all.subspan(first)) *out++ = {held.value, held.user != 0};
  return list;
}

std::string Inst::string(uint32_t first) const {
  std::string text;
  for (uint32_t i = first; i < operand_count(); ++i) {
    for (uint32_t shift = 0; shift < 32; shift += 8) {
      const auto byte = static_cast<char>(word(i) >> shift);
      if (byte == 0) return text;
      text += byte;
    }
  }
  return text;
}

Annotation Inst::decoration(Decoration kind) const {
  for (const Annotation annotation : annotations()) {
    if (!annotation.is_of_member() && annotation.kind() == kind) return annotation;
  }
  return {};
}

void Inst::rewrite(Op op, Operands operands) const {
  if (has(Trait::OtherDecoration) && op != record().op) drop_unsuited_decorations(*this, op);
  set_operands(operands);
  edit().op = op;
  graph().opcodes.insert(op);
  if (is_glsl(op)) {
    const Handle import = module().import(ExtSet::Glsl).handle();
    edit().extra = import;
  }
}

void Inst::move_before(Inst other) const {
  graph().remove_from_parent(handle());
  graph().insert(handle(), other.record().parent, other.handle());
}

void Inst::replace_uses_with(Inst value) const {
  SPUR_ASSERT(!has(Trait::Untracked) && value);
  if (value == *this) return;
  while (const uint32_t use = record().first_use) graph().retarget(use, value.handle());
  for (const Use use : debug_uses()) use.set(value);
}

void Inst::erase() const {
  SPUR_ASSERT(handle_ != 0);
  const Record& own = record();
  if (has_any(own.traits, Trait::Erased)) return;
  if (one_of(own.op, Op::Label, Op::Function)) [[unlikely]]
    return erase_holder(*this);
  take_out(known_graph(), handle());
  const bool may_be_annotation = own.parent < handle_of(Section::Globals);
  if (own.annotation != 0 || has(Trait::DebugUses) || may_be_annotation) erase_side_data(*this);
}

uint32_t Type::element_count() const {
  switch (op()) {
    case Op::TypeVector:
    case Op::TypeMatrix: return word(1);
    case Op::TypeStruct: return operand_count();
    case Op::TypeArray: return index_value(operand(1)).value_or(0);
    default: return 0;
  }
}

Inst Block::first_ordinary() const {
  const auto leads = [](Inst inst) {
    return inst.is(Op::Phi, Op::Variable, Op::UntypedVariableKHR);
  };
  // A pass may ask once for each of thousands of them.
  const Inst seen = at(body().cache);
  Inst inst = leads(seen) && !seen.is_erased() && seen.block() == *this ? seen : first();
  for (; leads(inst); inst = inst.next()) body().cache = inst.handle();
  return inst;
}

void Block::set_merge(Op op, Operands operands) const {
  if (merge()) merge().erase();
  const Handle created = graph().create(op, 0, operands);
  graph().record(created).parent = handle();
  body().head = created;
}

void Block::move_merge_to(Block other) const {
  SPUR_ASSERT(merge() && !other.merge());
  merge().edit().parent = other.handle();
  other.body().head = body().head;
  body().head = 0;
  graph().note_cfg_change(record().parent);
}

void Block::append(Inst inst) const {
  graph().remove_from_parent(inst.handle());
  graph().insert(inst.handle(), handle(), 0);
}

void Block::move_after(Block other) const {
  if (function() != other.function()) {
    graph().note_cfg_change(record().parent);
    graph().note_cfg_change(other.record().parent);
  }
  graph().remove_from_parent(handle());
  graph().insert(handle(), other.record().parent, other.record().next);
}

Block Function::add_block_after(Block previous) const {
  const Handle label = graph().create(Op::Label, 0, {});
  graph().record(label).traits = raw(Trait::HasResult);
  graph().give_body(label);
  graph().insert(label, handle(), previous ? previous.record().next : body().first);
  graph().note_cfg_change(handle());
  return Block(at(label));
}

}  // namespace spur::ir
