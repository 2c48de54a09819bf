#include "analysis/memory.hpp"

#include <algorithm>

#include "analysis/inst_effects.hpp"
#include "ir/images.hpp"

namespace spur::ir {
namespace {

// Bounds the cost of a question. Beyond it, a chain counts as a pointer of unknown origin.
constexpr uint32_t kMaxChainDepth = 64;

// Tessellation control and mesh outputs belong to a whole patch or workgroup.
bool shares_outputs(const Features& features) {
  return features.has(Capability::Tessellation) || features.has(Capability::MeshShadingEXT) ||
         features.has(Capability::MeshShadingNV);
}

bool is_changing_built_in(Inst input) {
  const Features& features = input.module().features;
  const bool traces =
      features.has(Capability::RayTracingKHR) || features.has(Capability::RayTracingNV);
  const bool demotes = features.has(Capability::DemoteToHelperInvocation);
  const Annotation decoration = (traces || demotes) && input.has(Trait::BuiltIn)
                                    ? input.decoration(Decoration::BuiltIn)
                                    : Annotation();
  if (!decoration) return false;
  const auto built_in = static_cast<BuiltIn>(decoration.value());
  return (demotes && changes_while_running(built_in, ExecutionModel::Fragment)) ||
         (traces && changes_while_running(built_in, ExecutionModel::IntersectionKHR));
}

// With Aliased or Coherent it says that it may be the memory of a storage buffer.
bool is_constant_block(Inst root) {
  const Type block = root.type().pointee().without_arrays();
  return root.is(Op::Variable) && block.has(Trait::Block) && !block.has(Trait::Coherent) &&
         !root.has(Trait::Aliased, Trait::Coherent);
}

bool may_be_qualified(Inst pointer, Trait qualifier) {
  const Inst root = root_of(pointer);
  if (root.has(qualifier) || pointer.has(qualifier)) return true;
  if (root.type().pointee() && root.type().pointee().has(qualifier)) return true;
  // A pointer of unknown origin may lead into any variable that has it.
  return !root.is(Op::Variable) &&
         !(root.type().is_pointer() && root.type().storage() == StorageClass::Function);
}

// The indexes from the root to `pointer`, last first.
Vec<Inst> path_of(Inst pointer, Inst root) {
  Vec<Inst> path;
  for (; pointer != root; pointer = base_of(pointer)) {
    const auto chain = pointer.as<AccessChain>();
    for (uint32_t level = chain ? chain.index_count() : 0; level-- > 0;)
      path.push_back(chain.index(level));
  }
  return path;
}

bool paths_diverge(Inst first, Inst second, Inst root) {
  Vec<Inst> a = path_of(first, root);
  Vec<Inst> b = path_of(second, root);
  // Two descriptors of an array may be bound to one buffer.
  for (uint32_t level = descriptor_levels(root); level > 0; --level) {
    if (a.empty() || b.empty() || a.pop() != b.pop()) return false;
  }
  // Where indexes are unknown they may be equal, so a later difference still separates the two.
  while (!a.empty() && !b.empty()) {
    const std::optional<uint32_t> i = index_value(a.pop());
    const std::optional<uint32_t> j = index_value(b.pop());
    if (i && j && *i != *j) return true;
  }
  return false;
}

// Two descriptors may be bound to one buffer, and shaders in the field rely on that without saying
// Aliased.
bool roots_may_alias(Inst a, Inst b) {
  const auto is_separate = [](Inst root) {
    return root.is(Op::Variable) && has_separate_variables(root.type().storage()) &&
           !root.has(Trait::Aliased) && !root.type().pointee().without_arrays().has(Trait::Block);
  };
  return may_overlap(a.type().storage(), b.type().storage()) && !(is_separate(a) && is_separate(b));
}

}  // namespace

bool stays_inside(AccessChain chain, uint32_t levels) {
  if (chain.is(Op::InBoundsAccessChain) || chain.type().has(Trait::LogicalPointer)) return true;
  Type type = chain.base().type().pointee();
  for (uint32_t level = 0; level < chain.index_count(); ++level) {
    const uint32_t index = index_value(chain.index(level)).value_or(UINT32_MAX);
    const bool is_in_range =
        type.is(Op::TypeRuntimeArray) ? index != UINT32_MAX : index < type.element_count();
    if (level >= levels && !is_in_range) return false;
    type = type.element(type.is_struct() ? index : 0);
  }
  return true;
}

Inst base_of(Inst pointer) {
  if (const auto chain = pointer.as<AccessChain>()) {
    // Whatever leaves a whole variable is undefined behaviour.
    return stays_inside(chain, chain.base().is(Op::Variable) ? 1 : 0) ? chain.base() : Inst();
  }
  return pointer.is(Op::CopyObject) ? Copy(pointer).source() : Inst();
}

Inst root_of(Inst pointer) {
  for (uint32_t depth = 0; depth < kMaxChainDepth; ++depth) {
    const Inst base = base_of(pointer);
    if (!base) break;
    pointer = base;
  }
  return pointer;
}

uint32_t descriptor_levels(Inst pointer) {
  Type type = pointer.type().pointee();
  if (!type.is_any_array() || !holds_descriptors(pointer.type().storage())) return 0;
  uint32_t levels = 0;
  for (; type.is_any_array(); type = type.element(0)) ++levels;
  return type.has(Trait::Block, Trait::BufferBlock, Trait::Opaque) ? levels : 0;
}

Sharing sharing_of(Inst root) {
  if (!root.type().is_pointer()) return Sharing::Shared;
  const StorageClass storage = root.type().storage();
  if (storage == StorageClass::Uniform && is_constant_block(root)) return Sharing::ReadOnly;
  if ((storage == StorageClass::Input && is_changing_built_in(root)) ||
      (storage == StorageClass::Output && shares_outputs(root.module().features)))
    return Sharing::Shared;
  const Sharing sharing = spur::sharing_of(storage);
  return sharing == Sharing::Private && !root.is(Op::Variable) ? Sharing::Shared : sharing;
}

bool is_volatile(Inst pointer) {
  return pointer.module().features.has_volatile_decoration &&
         may_be_qualified(pointer, Trait::Volatile);
}

bool is_coherent(Inst pointer) {
  return pointer.module().features.has_coherent_decoration &&
         may_be_qualified(pointer, Trait::Coherent);
}

bool is_plain_access(Inst inst) {
  constexpr uint32_t kHints = raw(MemoryAccessMask::Aligned) | raw(MemoryAccessMask::Nontemporal);
  const LoadOrStore access(inst);
  return (access.access_mask() & ~kHints) == 0 && !is_volatile(access.pointer());
}

bool is_read_only_load(Inst inst) {
  return inst.is(Op::Load) && is_plain_access(inst) &&
         sharing_of(root_of(Load(inst).pointer())) == Sharing::ReadOnly;
}

bool may_receive(Inst inst) {
  if (inst.is(Op::ImageRead, Op::ImageSparseRead)) {
    // Which variable an image came from is not always known.
    return inst.module().features.has_coherent_decoration ||
           has_any(ImageAccess(inst).mask(), ImageOperandsMask::NonPrivateTexel);
  }
  const auto load = inst.as<Load>();
  if (!load || sharing_of(root_of(load.pointer())) != Sharing::Shared) return false;
  return !is_plain_access(load) || is_coherent(load.pointer()) ||
         is_always_coherent(load.pointer().type().storage());
}

bool may_alias(Inst first, Inst second) {
  const Inst a = root_of(first);
  const Inst b = root_of(second);
  if (a == b) return !paths_diverge(first, second, a);
  return !a.type().is_pointer() || !b.type().is_pointer() || roots_may_alias(a, b);
}

bool may_overwrite(Inst inst, Inst pointer) {
  if (!effects_of(inst).has(Effect::Writes)) return false;
  return !inst.is(Op::Store) || !is_plain_access(inst) || may_alias(Store(inst).pointer(), pointer);
}

}  // namespace spur::ir
