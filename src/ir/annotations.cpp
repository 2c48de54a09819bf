// Names and decorations: side data that follows its target and dies with it.
#include "ir/module.hpp"
#include "semantics/obligations.hpp"

namespace spur::ir {
namespace {

bool is_name(Inst annotation) { return annotation.is(Op::Name, Op::MemberName); }

uint32_t trait_of(Decoration kind) {
  switch (kind) {
    case Decoration::NonUniform: return raw(Trait::NonUniform);
    case Decoration::NoContraction: return raw(Trait::NoContraction);
    case Decoration::RelaxedPrecision: return raw(Trait::RelaxedPrecision);
    case Decoration::Volatile: return raw(Trait::Volatile);
    case Decoration::Coherent: return raw(Trait::Coherent);
    case Decoration::Aliased: return raw(Trait::Aliased);
    case Decoration::BuiltIn: return raw(Trait::BuiltIn);
    case Decoration::Block: return raw(Trait::Block);
    case Decoration::BufferBlock: return raw(Trait::BufferBlock);
    case Decoration::FPFastMathMode: return raw(Trait::FastMathMode);
    case Decoration::HostAccessINTEL:
    case Decoration::ReferencedIndirectlyINTEL:
    case Decoration::LinkageAttributes: return raw(Trait::Linkage);
    default: return raw(Trait::OtherDecoration);
  }
}

uint32_t traits_from_member(Annotation annotation, Decoration kind) {
  constexpr uint32_t kOther = raw(Trait::OtherDecoration);
  switch (kind) {
    case Decoration::Volatile:
    case Decoration::Coherent: return trait_of(kind);
    case Decoration::Offset: return kOther | raw(Trait::MemberOffset);
    case Decoration::Patch: return kOther | raw(Trait::MemberPerPatch);
    case Decoration::BuiltIn:
      return switches_on_sample_shading(static_cast<BuiltIn>(annotation.value()))
                 ? raw(Trait::BuiltIn) | raw(Trait::MemberPerSample)
                 : raw(Trait::BuiltIn);
    default:
      return switches_on_sample_shading(kind) ? kOther | raw(Trait::MemberPerSample) : kOther;
  }
}

uint32_t trait_of(Annotation annotation, Decoration kind) {
  return annotation.is_of_member() ? traits_from_member(annotation, kind) : trait_of(kind);
}

}  // namespace

void Module::attach_annotation(Inst annotation, Inst target) {
  Record& own = record(annotation.handle());
  Record& of_target = record(target.handle());
  own.extra = target.handle();
  own.annotation = std::exchange(of_target.annotation, annotation.handle());
  const std::optional<Decoration> kind = Annotation(annotation).kind();
  if (!kind) return;
  of_target.traits |= trait_of(Annotation(annotation), *kind);
  if (kind == Decoration::Volatile) features.has_volatile_decoration = true;
  if (kind == Decoration::Coherent) features.has_coherent_decoration = true;
  if (kind == Decoration::Invariant) features.has_invariant_decoration = true;
}

void Module::detach_annotation(Inst annotation) {
  const Inst target = target_of(annotation);
  Handle* link = &target.edit().annotation;
  while (*link != annotation.handle()) link = &record(*link).annotation;
  *link = annotation.record().annotation;
  // A type's traits also come from its members, so they stay.
  if (is_type(target.op()) || is_name(annotation)) return;
  uint32_t traits = target.record().traits & ~kDecorationTraits;
  for (const Annotation other : target.annotations()) {
    if (const std::optional<Decoration> kind = other.kind()) traits |= trait_of(other, *kind);
  }
  target.edit().traits = traits | raw(Trait::Edited);
}

Inst Module::annotate(Inst target, Op op, Operands operands) {
  const Inst annotation = at(create(op, 0, operands));
  insert(annotation.handle(),
         handle_of(is_name(annotation) ? Section::Names : Section::Decorations), 0);
  attach_annotation(annotation, target);
  return annotation;
}

void Module::decorate(Inst target, Decoration kind, Operands arguments) {
  OperandList operands = {literal(kind)};
  operands.append(arguments);
  annotate(target, Op::Decorate, operands);
}

void Module::copy_decorations(Inst from, Inst to) {
  if (!from.is_decorated()) return;
  Vec<Inst> decorations;
  for (const Inst annotation : from.annotations()) {
    if (!is_name(annotation)) decorations.push_back(annotation);
  }
  while (!decorations.empty()) {
    const Inst decoration = decorations.pop();
    annotate(to, decoration.op(), decoration.raw_operands());
  }
}

void Module::copy_name(Inst from, Inst to) {
  for (const Inst annotation : from.annotations()) {
    if (annotation.is(Op::Name)) annotate(to, Op::Name, annotation.raw_operands());
  }
}

}  // namespace spur::ir
