#include "edit/decoration_groups.hpp"

#include <algorithm>

#include "edit/declarations.hpp"
#include "ir/preamble.hpp"
#include "semantics/decoration_targets.hpp"

namespace spur::ir {
namespace {

// A target may be given the same decoration by several groups, but may carry it only once.
void annotate_once(Inst target, Op op, const OperandList& operands) {
  for (const Inst existing : target.annotations()) {
    if (existing.op() == op && std::ranges::equal(existing.raw_operands(), operands)) return;
  }
  target.module().annotate(target, op, operands);
}

// A group may bring what does not apply, but the target may not carry it.
bool applies_to(Annotation decoration, Inst target) {
  const std::optional<Decoration> kind = decoration.kind();
  if (!kind || grammar::missed_target(*kind, target.op())) return false;
  const bool is_variable = static_cast<bool>(target.as<AnyVariable>());
  switch (*kind) {
    case Decoration::BuiltIn:
      return is_variable || decoration.value() == raw(BuiltIn::WorkgroupSize);
    case Decoration::PerVertexKHR: return is_variable;
    case Decoration::UTFEncodedKHR:
      return Type(target).is_any_array() && Type(target).element(0).width() == 8;
    default: return !grammar::is_for_memory_object(*kind) || target.type().is_pointer();
  }
}

void decorate_whole(Inst group, Inst target) {
  if (target == group) return;
  for (const Inst decoration : group.annotations()) {
    if (applies_to(Annotation(decoration), target))
      annotate_once(target, decoration.op(), decoration.raw_operands());
  }
}

void decorate_member(Inst group, Inst structure, Operand member) {
  for (const Inst decoration : group.annotations()) {
    if (!decoration.is(Op::Decorate, Op::DecorateString)) continue;
    OperandList operands = {member};
    operands.append(decoration.raw_operands());
    annotate_once(structure,
                  decoration.is(Op::Decorate) ? Op::MemberDecorate : Op::MemberDecorateString,
                  operands);
  }
}

}  // namespace

bool flatten_decoration_groups(Module& module) {
  if (!module.may_contain(Op::DecorationGroup)) return false;
  Vec<Inst> doomed;
  for (const Inst inst : module.section(Section::Decorations)) {
    if (inst.is(Op::GroupDecorate)) {
      for (uint32_t i = 1; i < inst.operand_count(); ++i)
        decorate_whole(GroupDecoration(inst).group(), inst.operand(i));
    } else if (inst.is(Op::GroupMemberDecorate)) {
      for (uint32_t i = 1; i + 1 < inst.operand_count(); i += 2)
        decorate_member(GroupDecoration(inst).group(), inst.operand(i), inst.raw_operand(i + 1));
    } else if (!inst.is(Op::DecorationGroup)) {
      continue;
    }
    doomed.push_back(inst);
  }
  for (const Inst inst : doomed) inst.erase();
  for (const Inst global : module.globals()) {
    if (is_type(global.op())) module.derive_type_traits(Type(global));
  }
  return !doomed.empty();
}

}  // namespace spur::ir
