#include "edit/decoration_groups.hpp"

namespace spur::ir {
namespace {

void decorate_member(Inst group, Inst structure, Operand member) {
  for (const Inst decoration : group.annotations()) {
    if (!decoration.is(Op::Decorate, Op::DecorateString)) continue;
    OperandList operands = {member};
    operands.append(decoration.raw_operands());
    const Op op = decoration.is(Op::Decorate) ? Op::MemberDecorate : Op::MemberDecorateString;
    group.module().annotate(structure, op, operands);
  }
}

}  // namespace

bool flatten_decoration_groups(Module& module) {
  if (!module.may_contain(Op::DecorationGroup)) return false;
  Vec<Inst> doomed;
  for (const Inst inst : module.section(Section::Decorations)) {
    if (inst.is(Op::GroupDecorate)) {
      for (uint32_t i = 1; i < inst.operand_count(); ++i)
        module.copy_decorations(inst.operand(0), inst.operand(i));
    } else if (inst.is(Op::GroupMemberDecorate)) {
      for (uint32_t i = 1; i + 1 < inst.operand_count(); i += 2)
        decorate_member(inst.operand(0), inst.operand(i), inst.raw_operand(i + 1));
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
