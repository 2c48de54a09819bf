// Hangs each decoration on its target, through groups too, and refuses repeats and conflicts.
#include "validate/opcodes.hpp"
#include "validate/phases.hpp"

namespace spur::val {
namespace {

using enum Decoration;

bool may_repeat(Decoration kind) {
  return one_of(kind, UserSemantic, FuncParamAttr, CacheControlLoadINTEL, CacheControlStoreINTEL);
}

bool exclude_each_other(Decoration a, Decoration b) {
  constexpr std::pair<Decoration, Decoration> kRivals[] = {
      {Decoration::Block, BufferBlock},  {RowMajor, ColMajor},  {Restrict, Aliased},
      {RestrictPointer, AliasedPointer}, {Offset, OffsetIdEXT}, {ArrayStride, ArrayStrideIdEXT},
      {FPFastMathMode, NoContraction}};
  for (const auto& [one, other] : kRivals) {
    if ((a == one && b == other) || (a == other && b == one)) return true;
  }
  return false;
}

// `store` must have room, because lists point into it.
template <typename Store>
void attach(const Module& module, Decorations& target, Annotation annotation, const Inst& culprit,
            Store& store) {
  for (const Annotation* other = target.first; other; other = other->next) {
    if (other->kind == annotation.kind) {
      const bool is_from_group = culprit.is(Op::GroupDecorate, Op::GroupMemberDecorate);
      const bool is_redundant = is_from_group && other->value() == annotation.value();
      const bool is_allowed = is_redundant || may_repeat(annotation.kind);
      require(is_allowed || is_from_group, culprit, "its target already has {}", annotation.kind);
      return require_extra(module, is_allowed, culprit, "its target already has another {}",
                           annotation.kind);
    }
    require(!exclude_each_other(other->kind, annotation.kind), culprit,
            "its target cannot have both {} and {}", other->kind, annotation.kind);
  }
  annotation.next = target.first;
  store.push_back(annotation);
  target.first = &store.back();
}

Decorations& member_target(Module& module, Operand structure) {
  require(structure->is(Op::TypeStruct), structure, "must be a struct type");
  const uint32_t member = structure.next().literal();
  require(member < structure->member_count(), structure, "has {} members, so none is number {}",
          structure->member_count(), member);
  return module.members[module.types[structure->slot].first_member + member];
}

void attach_direct(Module& module, const Inst& inst) {
  const Operand target = inst.operand(0);
  const bool is_member =
      inst.is(Op::MemberDecorate, Op::MemberDecorateString, Op::MemberDecorateIdEXT);
  const uint32_t kind_word = is_member ? 3 : 2;
  const Annotation annotation = {inst.at(kind_word).as<Decoration>(), kind_word + 1, &inst};
  attach(module, is_member ? member_target(module, target) : module.edit(*target).decorations,
         annotation, inst, module.annotations);
}

void attach_group(Module& module, const Inst& inst) {
  const Operand group = inst.operand(0);
  require(group->is(Op::DecorationGroup) && group->index < inst.index, group,
          "must be an earlier OpDecorationGroup");
  const bool is_member = inst.is(Op::GroupMemberDecorate);
  for (Operand target = group.next(); target; target = inst.at(target.position + 1 + is_member)) {
    require(!target->is(Op::DecorationGroup), target, "cannot be another group");
    Decorations& list =
        is_member ? member_target(module, target) : module.edit(*target).decorations;
    for (const Annotation* annotation = group->decorations.first; annotation;
         annotation = annotation->next)
      attach(module, list, *annotation, inst, module.group_annotations);
  }
}

void attach_groups(Module& module, std::span<const Inst> section) {
  size_t total = 0;
  for (const Inst& inst : section) {
    if (!inst.is(Op::GroupDecorate, Op::GroupMemberDecorate)) continue;
    const Inst& group = inst.link(1).is(Op::DecorationGroup) ? inst.link(1) : kNothing;
    for (const Annotation* at = group.decorations.first; at; at = at->next)
      total += inst.word_count;
  }
  module.group_annotations.reserve(total);
  for (const Inst& inst : section) {
    if (inst.is(Op::GroupDecorate, Op::GroupMemberDecorate))
      module.attempt(RuleCategory::Id, [&] { attach_group(module, inst); });
  }
}

// Completes each type's properties with what its decorations say.
void summarize_types(Module& module) {
  for (const TypeInfo& info : module.types) {
    const bool is_aggregate = info.type->is_array() || info.type->is(Op::TypeStruct);
    if (!is_aggregate && !info.type->has(Offset)) continue;
    Type& type = module.edit(*info.type);
    bool is_laid_out = type.has(ArrayStride, ArrayStrideIdEXT, Offset);
    for (const Decorations& member : module.members_of(type)) {
      is_laid_out = is_laid_out || member.has(Offset, OffsetIdEXT, MatrixStride);
      if (member.has(Decoration::BuiltIn)) type.roles |= raw(Role::BuiltInBlock);
      if (member.has(Invariant)) type.roles |= raw(Role::InvariantBlock);
    }
    if (is_laid_out) type.contents |= raw(Content::ExplicitLayout);
    if (type.is_block()) type.contents |= raw(Content::Block);
    for (const Type* part : type.is(Op::TypeStruct) ? type.members() : type.links_from(2))
      type.contents |= part->contents & (raw(Content::ExplicitLayout) | raw(Content::Block));
  }
}

}  // namespace

void attach_decorations(Module& module) {
  const auto [begin, end] = module.annotation_section;
  const std::span<const Inst> section(module.insts.data() + begin, end - begin);
  module.annotations.reserve(section.size());
  for (const Inst& inst : section) {
    if (facts_of(inst.op).chapter == Chapter::Annotation &&
        !inst.is(Op::DecorationGroup, Op::GroupDecorate, Op::GroupMemberDecorate))
      module.attempt(RuleCategory::Id, [&] { attach_direct(module, inst); });
  }
  if (module.contains(Op::GroupDecorate, Op::GroupMemberDecorate)) attach_groups(module, section);
  summarize_types(module);
}

}  // namespace spur::val
