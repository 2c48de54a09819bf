#include "analysis/memory.hpp"

#include <algorithm>

namespace spur::ir {
namespace {

// Bounds the cost of a question. Beyond it, a chain counts as a pointer of unknown origin.
constexpr uint32_t kMaxChainDepth = 64;

Inst base_of(Inst pointer) {
  const bool is_derived = pointer.is(Op::AccessChain, Op::InBoundsAccessChain, Op::CopyObject);
  return is_derived ? pointer.operand(0) : Inst();
}

// Tessellation control and mesh outputs belong to a whole patch or workgroup.
bool shares_outputs(const Features& features) {
  return features.has(Capability::Tessellation) || features.has(Capability::MeshShadingEXT) ||
         features.has(Capability::MeshShadingNV);
}

// The indexes from the root to `pointer`, last first.
Vec<Inst> path_of(Inst pointer, Inst root) {
  Vec<Inst> path;
  for (; pointer != root; pointer = base_of(pointer)) {
    for (uint32_t i = pointer.operand_count(); i-- > 1;) path.push_back(pointer.operand(i));
  }
  return path;
}

bool paths_diverge(Inst first, Inst second, Inst root) {
  Vec<Inst> a = path_of(first, root);
  Vec<Inst> b = path_of(second, root);
  // Where indexes are unknown they may be equal, so a later difference still separates the two.
  // If they are not equal they select different elements, unless they select descriptors.
  const bool selects_descriptor =
      root.is(Op::Variable) && root.type().pointee() != root.type().pointee().without_arrays() &&
      root.type().pointee().without_arrays().has(Trait::Block, Trait::BufferBlock);
  if (selects_descriptor && (a.empty() || b.empty() || a.pop() != b.pop())) return false;
  while (!a.empty() && !b.empty()) {
    const std::optional<uint32_t> i = index_value(a.pop());
    const std::optional<uint32_t> j = index_value(b.pop());
    if (i && j && *i != *j) return true;
  }
  return false;
}

bool roots_may_alias(Inst a, Inst b) {
  const StorageClass first = a.type().storage();
  const StorageClass second = b.type().storage();
  const auto is_buffer = [](StorageClass storage) {
    return one_of(storage, StorageClass::Uniform, StorageClass::StorageBuffer,
                  StorageClass::PhysicalStorageBuffer);
  };
  if (first == StorageClass::Generic || second == StorageClass::Generic) return true;
  // Two descriptors may be bound to one buffer, and shaders in the field rely on that without
  // saying Aliased.
  if (is_buffer(first) && is_buffer(second)) return true;
  if (first != second) return false;
  if (!a.is(Op::Variable) || !b.is(Op::Variable)) return true;
  if (a.has(Trait::Aliased) || a.type().pointee().has(Trait::Block)) return true;
  return !one_of(first, StorageClass::Function, StorageClass::Private, StorageClass::Workgroup,
                 StorageClass::Output);
}

}  // namespace

Inst root_of(Inst pointer) {
  for (uint32_t depth = 0; depth < kMaxChainDepth; ++depth) {
    const Inst base = base_of(pointer);
    if (!base) break;
    pointer = base;
  }
  return pointer;
}

Sharing sharing_of(Inst root) {
  const Type type = root.type();
  if (!type.is_pointer()) return Sharing::Shared;
  switch (type.storage()) {
    case StorageClass::UniformConstant:
    case StorageClass::PushConstant: return Sharing::ReadOnly;
    case StorageClass::Input: {
      // Ray-tracing stages may be resumed on another lane, and reports move the ray's end.
      const Features& features = root.module().features;
      const bool traces =
          features.has(Capability::RayTracingKHR) || features.has(Capability::RayTracingNV);
      const bool demotes = features.has(Capability::DemoteToHelperInvocation);
      if (!(traces || demotes) || !root.has(Trait::BuiltIn)) return Sharing::ReadOnly;
      const Inst builtin = root.decoration(Decoration::BuiltIn);
      const bool changes =
          builtin &&
          one_of(static_cast<BuiltIn>(builtin.word(1)), BuiltIn::RayTmaxKHR, BuiltIn::HitTNV,
                 BuiltIn::HelperInvocation, BuiltIn::SMIDNV, BuiltIn::WarpIDNV,
                 BuiltIn::SubgroupSize, BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupEqMask,
                 BuiltIn::SubgroupGeMask, BuiltIn::SubgroupGtMask, BuiltIn::SubgroupLeMask,
                 BuiltIn::SubgroupLtMask);
      return changes ? Sharing::Shared : Sharing::ReadOnly;
    }
    case StorageClass::Uniform: {
      const bool is_uniform_block =
          root.is(Op::Variable) && type.pointee().without_arrays().has(Trait::Block);
      return is_uniform_block ? Sharing::ReadOnly : Sharing::Shared;
    }
    case StorageClass::Output:
      if (shares_outputs(root.module().features)) return Sharing::Shared;
      [[fallthrough]];
    case StorageClass::Function:
    case StorageClass::Private: return root.is(Op::Variable) ? Sharing::Private : Sharing::Shared;
    default: return Sharing::Shared;
  }
}

bool is_volatile(Inst pointer) {
  if (!pointer.module().features.has_volatile_decoration) return false;
  const Inst root = root_of(pointer);
  if (root.has(Trait::Volatile) || pointer.has(Trait::Volatile)) return true;
  if (root.type().pointee() && root.type().pointee().has(Trait::Volatile)) return true;
  // A pointer of unknown origin may lead into anything volatile.
  return !root.is(Op::Variable) &&
         !(root.type().is_pointer() && root.type().storage() == StorageClass::Function);
}

bool is_plain_access(Inst access) {
  constexpr uint32_t kHints = raw(MemoryAccessMask::Aligned) | raw(MemoryAccessMask::Nontemporal);
  const uint32_t mask =
      access.is(Op::Load) ? Load(access).access_mask() : Store(access).access_mask();
  return (mask & ~kHints) == 0 && !is_volatile(access.operand(0));
}

bool is_read_only_load(Inst inst) {
  return inst.is(Op::Load) && is_plain_access(inst) &&
         sharing_of(root_of(Load(inst).pointer())) == Sharing::ReadOnly;
}

bool may_alias(Inst first, Inst second) {
  const Inst a = root_of(first);
  const Inst b = root_of(second);
  if (a == b) return !paths_diverge(first, second, a);
  return !a.type().is_pointer() || !b.type().is_pointer() || roots_may_alias(a, b);
}

}  // namespace spur::ir
