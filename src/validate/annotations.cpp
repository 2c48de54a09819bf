// Hangs each decoration on its target, through groups too, and refuses repeats and conflicts.
#include "validate/phases.hpp"

namespace spur::val {
namespace {

using enum Decoration;

bool may_repeat(Decoration kind) {
  return one_of(kind, UserSemantic, FuncParamAttr, CacheControlLoadINTEL, CacheControlStoreINTEL);
}

constexpr std::pair<Decoration, Decoration> kRivals[] = {
    {Decoration::Block, BufferBlock},  {RowMajor, ColMajor},  {Restrict, Aliased},
    {RestrictPointer, AliasedPointer}, {Offset, OffsetIdEXT}, {ArrayStride, ArrayStrideIdEXT},
    {FPFastMathMode, NoContraction}};

// By bit_number(), the bits of a kind and of its rivals.
constexpr std::array<uint64_t, kSharedBit + 1> kClashes = [] {
  std::array<uint64_t, kSharedBit + 1> all = {};
  for (uint32_t number = 0; number < all.size(); ++number) all[number] = uint64_t{1} << number;
  for (const auto& [one, other] : kRivals) {
    all[bit_number(one)] |= bit_of(other);
    all[bit_number(other)] |= bit_of(one);
  }
  return all;
}();

std::span<const uint32_t> parameters_of(const Annotation& annotation) {
  const Inst& source = *annotation.source;
  return std::span(source.words, source.word_count).subspan(annotation.first_word);
}

bool exclude_each_other(Decoration a, Decoration b) {
  for (const auto& [one, other] : kRivals) {
    if ((a == one && b == other) || (a == other && b == one)) return true;
  }
  return false;
}

// Whether the target has such a decoration already, and may.
[[gnu::noinline]] bool is_repeated(const Module& module, Decorations target, Annotation annotation,
                                   const Inst& culprit) {
  for (const Annotation* other = target.first; other; other = other->next) {
    if (other->kind == annotation.kind) {
      const bool is_from_group = culprit.is(Op::GroupDecorate, Op::GroupMemberDecorate);
      const bool is_redundant =
          is_from_group && std::ranges::equal(parameters_of(*other), parameters_of(annotation));
      const bool is_allowed = is_redundant || may_repeat(annotation.kind);
      require(is_allowed || is_from_group, culprit, "its target already has {}", annotation.kind);
      require_extra(module, is_allowed, culprit, "its target already has another {}",
                    annotation.kind);
      return true;
    }
    require(!exclude_each_other(other->kind, annotation.kind), culprit,
            "its target cannot have both {} and {}", other->kind, annotation.kind);
  }
  return false;
}

// `store` must have room, because lists point into it.
template <typename Store>
[[gnu::always_inline]] inline void attach(Module& module, Decorations& target, Decoration kind,
                                          uint32_t first_word, const Inst& source,
                                          const Inst& culprit, Store& store) {
  const uint64_t kinds = target.kinds();
  if ((kinds & kClashes[bit_number(kind)]) != 0 &&
      is_repeated(module, target, {kind, first_word, &source}, culprit))
    return;
  Annotation* const added = store.extend_within_capacity();
  *added = {kind, first_word, &source, target.first, kinds | bit_of(kind)};
  target.first = added;
  module.all_decorations |= added->kinds;
}

[[gnu::always_inline]] inline Decorations& member_target(Module& module, Operand structure) {
  require(structure->is(Op::TypeStruct), structure, "must be a struct type");
  const uint32_t member = structure.next().literal();
  require(member < structure->member_count(), structure, "has {} members, so none is number {}",
          structure->member_count(), member);
  return module.members[module.types[structure->slot].first_member + member];
}

[[gnu::always_inline]] inline void attach_direct(Module& module, const Inst& inst, bool is_member) {
  const Operand target = inst.at(1);
  const uint32_t kind_word = is_member ? 3 : 2;
  const auto kind = inst.at(kind_word).as<Decoration>();
  attach(module, is_member ? member_target(module, target) : module.edit(*target).decorations, kind,
         kind_word + 1, inst, inst, module.annotations);
  if (kind == Decoration::BuiltIn && inst.word(kind_word + 1) == raw(BuiltIn::WorkgroupSize) &&
      !*module.workgroup_size)
    module.workgroup_size = target.def;
}

void require_distinct_targets(const Inst& inst) {
  Vec<uint32_t> targets;
  targets.append(std::span(inst.links, inst.word_count).subspan(2));
  std::ranges::sort(targets);
  require(std::ranges::adjacent_find(targets) == targets.end(), inst, "lists a target twice");
}

void attach_group(Module& module, const Inst& inst) {
  const Operand group = inst.operand(0);
  require(group->is(Op::DecorationGroup) && group->index < inst.index, group,
          "must be an earlier OpDecorationGroup");
  const bool is_member = inst.is(Op::GroupMemberDecorate);
  if (!is_member) require_distinct_targets(inst);
  for (Operand target = group.next(); target; target = inst.at(target.position + 1 + is_member)) {
    require(!target->is(Op::DecorationGroup), target, "cannot be another group");
    Decorations& list =
        is_member ? member_target(module, target) : module.edit(*target).decorations;
    for (const Annotation* annotation = group->decorations.first; annotation;
         annotation = annotation->next)
      attach(module, list, annotation->kind, annotation->first_word, *annotation->source, inst,
             module.group_annotations);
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
void summarize(Module& module, Type& type) {
  bool is_laid_out = type.has(ArrayStride, ArrayStrideIdEXT, Offset);
  for (const Decorations& member : module.members_of(type)) {
    is_laid_out = is_laid_out || member.has(Offset, OffsetIdEXT, MatrixStride);
    if (member.has(Decoration::BuiltIn)) type.roles |= raw(Role::BuiltInBlock);
    if (member.has(Offset)) module.types[type.slot].has_member_offset = true;
    if (member.has(Invariant)) type.roles |= raw(Role::InvariantBlock);
  }
  if (is_laid_out) type.contents |= raw(Content::ExplicitLayout);
  if (type.is_block()) type.contents |= raw(Content::Block);
  for (const Type* part : type.is(Op::TypeStruct) ? type.members() : type.links_from(2))
    type.contents |= part->contents & (raw(Content::ExplicitLayout) | raw(Content::Block));
}

void summarize_types(Module& module) {
  for (const TypeInfo& info : module.types) {
    const Type& type = *info.type;
    if (type.is(Op::TypeStruct) || type.is_array() || type.has(Offset))
      summarize(module, module.edit(type));
  }
}

}  // namespace

void attach_decorations(Module& module) {
  const auto [begin, end] = module.annotation_section;
  const std::span<const Inst> section(module.insts.data() + begin, end - begin);
  if (section.empty()) return;
  module.annotations.reserve(section.size());
  for (const Inst& inst : section) {
    module.attempt(RuleCategory::Id, [&] {
      if (inst.is(Op::Decorate, Op::DecorateId, Op::DecorateString)) {
        attach_direct(module, inst, false);
      } else if (inst.is(Op::MemberDecorate, Op::MemberDecorateString, Op::MemberDecorateIdEXT)) {
        attach_direct(module, inst, true);
      }
    });
  }
  if (module.contains(Op::GroupDecorate, Op::GroupMemberDecorate)) attach_groups(module, section);
  summarize_types(module);
}

}  // namespace spur::val
