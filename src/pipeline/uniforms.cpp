#include "pipeline/uniforms.hpp"

#include <algorithm>

#include "analysis/memory.hpp"
#include "edit/declarations.hpp"
#include "pipeline/interface.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

// One block, that nothing but its set and binding places.
bool is_plain_block(Variable variable) {
  using enum Decoration;
  if (!variable || !variable.value_type().is_struct() || sharing_of(variable) != Sharing::ReadOnly)
    return false;
  for (const Annotation annotation : variable.annotations()) {
    if (!annotation.is_name() &&
        !one_of(annotation.kind().value(), DescriptorSet, Binding, NonWritable, UserTypeGOOGLE))
      return false;
  }
  return variable.storage() == StorageClass::PushConstant ||
         (variable.storage() == StorageClass::Uniform && variable.decoration(Binding));
}

constexpr uint32_t kNoOffset = UINT32_MAX;

struct MemberLayout {
  bool operator==(const MemberLayout&) const = default;

  uint32_t offset = kNoOffset;
  uint32_t matrix_stride = 0;
  bool is_row_major = false;
};

std::vector<MemberLayout> layouts_of(Type type) {
  std::vector<MemberLayout> members(type.element_count());
  for (const Annotation annotation : type.annotations()) {
    if (!annotation.is(Op::MemberDecorate)) continue;
    MemberLayout& member = members.at(annotation.member());
    if (annotation.kind() == Decoration::Offset) member.offset = annotation.value();
    if (annotation.kind() == Decoration::MatrixStride) member.matrix_stride = annotation.value();
    member.is_row_major |= annotation.kind() == Decoration::RowMajor;
  }
  return members;
}

// The element of `other` that lies where that of `type` does.
std::optional<uint32_t> matching_element(Type type, uint32_t index, Type other) {
  if (type.op() != other.op()) return std::nullopt;
  if (type.is_struct()) {
    const MemberLayout wanted = layouts_of(type).at(index);
    const std::vector<MemberLayout> members = layouts_of(other);
    const auto found = std::ranges::find(members, wanted);
    if (wanted.offset == kNoOffset || found == members.end()) return std::nullopt;
    return static_cast<uint32_t>(found - members.begin());
  }
  const bool agrees = decoration_value(type, Decoration::ArrayStride) ==
                      decoration_value(other, Decoration::ArrayStride);
  return agrees && index < other.element_count() ? std::optional(index) : std::nullopt;
}

bool is_same_shape(Type type, Type other) {
  if (type.op() != other.op()) return false;
  if (type.is_scalar()) return NumberKind::of(type) == NumberKind::of(other);
  return (type.is_vector() || type.is_matrix()) && type.element_count() == other.element_count() &&
         is_same_shape(type.element(0), other.element(0));
}

std::optional<UniformRead> through(Variable variable, const UniformRead& read) {
  UniformRead result{variable, {}};
  Type type = read.variable.value_type();
  Type other = variable.value_type();
  for (const uint32_t index : read.indexes) {
    const std::optional<uint32_t> matching = matching_element(type, index, other);
    if (!matching) return std::nullopt;
    result.indexes.push_back(*matching);
    type = type.element(index);
    other = other.element(*matching);
  }
  return is_same_shape(type, other) ? std::optional(result) : std::nullopt;
}

}  // namespace

std::optional<UniformRead> uniform_read_of(Inst inst) {
  if (!is_read_only_load(inst)) return std::nullopt;
  UniformRead read{root_of(Load(inst).pointer()).as<Variable>(), {}};
  if (!is_plain_block(read.variable)) return std::nullopt;
  for (Inst pointer = Load(inst).pointer(); pointer != read.variable; pointer = base_of(pointer)) {
    const auto chain = pointer.as<AccessChain>();
    for (uint32_t level = chain ? chain.index_count() : 0; level-- > 0;) {
      const std::optional<uint32_t> index = index_value(chain.index(level));
      if (!index) return std::nullopt;
      read.indexes.push_back(*index);
    }
  }
  std::ranges::reverse(read.indexes);
  return read;
}

VisibleUniforms::Resource VisibleUniforms::resource_of(Variable variable) {
  return {variable.storage(), decoration_value(variable, Decoration::DescriptorSet),
          decoration_value(variable, Decoration::Binding)};
}

VisibleUniforms::VisibleUniforms(EntryPoint stage) {
  for (const Variable variable : stage.module().section<Variable>(Section::Globals)) {
    if (!is_plain_block(variable)) continue;
    const std::vector<MemberLayout> members = layouts_of(variable.value_type());
    Block block{variable};
    for (const Use use : variable.uses()) {
      const auto chain = use.user().as<AccessChain>();
      if (!chain || chain.index_count() == 0 || chain.block().function() != stage.function())
        continue;
      const uint32_t offset = members.at(index_value(chain.index(0)).value()).offset;
      block.first_offset = std::min(block.first_offset, offset);
      block.last_offset = std::max(block.last_offset, offset);
    }
    if (block.first_offset != UINT32_MAX) blocks_.emplace(resource_of(variable), block);
  }
}

std::optional<UniformRead> VisibleUniforms::find(const UniformRead& read) const {
  const auto found = blocks_.find(resource_of(read.variable));
  if (found == blocks_.end()) return std::nullopt;
  const auto [variable, first_offset, last_offset] = found->second;
  std::optional<UniformRead> result = through(variable, read);
  if (!result || variable.storage() == StorageClass::Uniform) return result;
  // A stage has one range of push constants, which holds the members that it uses, and so those
  // between them.
  const uint32_t offset = layouts_of(variable.value_type()).at(result->indexes[0]).offset;
  return offset >= first_offset && offset <= last_offset ? result : std::nullopt;
}

}  // namespace spur::pipeline
