#include "passes/interface/struct_packing.hpp"

#include <algorithm>

#include "analysis/type_layouts.hpp"
#include "edit/declarations.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// By member; null where there is none.
Vec<Annotation> offset_decorations(Type type) {
  Vec<Annotation> offsets(type.element_count());
  for (const Annotation annotation : type.annotations()) {
    if (annotation.is_of_member() && annotation.kind() == Decoration::Offset &&
        annotation.member() < offsets.size())
      offsets[annotation.member()] = annotation;
  }
  return offsets;
}

// HLSL aligns numbers as the scalar rules do, and anything larger to a register. It lets the next
// member use an aggregate's padding.
Footprint packed_footprint(Type type, const TypeLayout& layout, MemberLayout member,
                           PackingRule rule) {
  const bool is_aggregate = type.is_struct() || type.is_any_array() || type.is_matrix();
  if (rule == PackingRule::HlslCbuffer) {
    const Footprint tight = layout.footprint(member, kScalarRules);
    return {tight.size, is_aggregate ? std::max(tight.alignment, kVec4Size) : tight.alignment};
  }
  const Footprint own = layout.footprint(member, rule == PackingRule::Std140   ? kExtendedRules
                                                 : rule == PackingRule::Std430 ? kStandardRules
                                                                               : kScalarRules);
  return {is_aggregate ? round_up(own.size, own.alignment) : own.size, own.alignment};
}

bool repack(Type type, const TypeLayouts& layouts, PackingRule rule) {
  const Vec<Annotation> offsets = offset_decorations(type);
  const Vec<MemberLayout> members = member_layouts(type);
  bool changed = false;
  uint64_t first_free = 0;
  for (uint32_t i = 0; i < members.size(); ++i) {
    const Type part = type.element(i);
    const auto [size, alignment] = packed_footprint(part, layouts[part], members[i], rule);
    uint64_t offset = round_up(first_free, alignment);
    if (rule == PackingRule::HlslCbuffer && offset % kVec4Size + size > kVec4Size)
      offset = round_up(offset, kVec4Size);
    first_free = offset + size;
    if (!offsets[i] || first_free > UINT32_MAX) {
      fail(ErrorKind::InvalidModule, "member {} of {} has no Offset, or none that fits", i,
           describe(type));
    }
    changed |= offsets[i].value() != offset;
    offsets[i].set_value(static_cast<uint32_t>(offset));
  }
  return changed;
}

}  // namespace

bool pack_struct(Module& module, std::string_view name, PackingRule rule) {
  TypeLayouts layouts(module);
  bool is_found = false;
  bool changed = false;
  for (const Type type : module.section<Type>(Section::Globals)) {
    // A front end may give the name to a copy without a layout, too.
    if (type.is_struct() && name_of(type) == name && type.element_count() > 0 &&
        offset_decorations(type)[0]) {
      is_found = true;
      changed |= repack(type, layouts, rule);
    }
    layouts.add(type);
  }
  if (!is_found) fail(ErrorKind::InvalidArgument, "no struct with offsets is called '{}'", name);
  return changed;
}

}  // namespace spur::passes
