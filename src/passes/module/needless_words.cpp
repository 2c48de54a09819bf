#include "passes/module/needless_words.hpp"

#include <bit>

#include "analysis/call_graph.hpp"
#include "edit/declarations.hpp"
#include "edit/features.hpp"
#include "ir/images.hpp"

namespace spur::passes {
namespace {

using namespace ir;
using enum Extension;

struct Incorporated {
  Extension extension;
  uint32_t minor_version;
};

constexpr Incorporated kIncorporated[] = {
    {SPV_KHR_16bit_storage, 3},
    {SPV_KHR_device_group, 3},
    {SPV_KHR_multiview, 3},
    {SPV_KHR_shader_draw_parameters, 3},
    {SPV_KHR_storage_buffer_storage_class, 3},
    {SPV_KHR_variable_pointers, 3},
    {SPV_GOOGLE_decorate_string, 4},
    {SPV_GOOGLE_hlsl_functionality1, 4},
    {SPV_KHR_no_integer_wrap_decoration, 4},
    {SPV_EXT_descriptor_indexing, 5},
    {SPV_EXT_physical_storage_buffer, 5},
    {SPV_KHR_8bit_storage, 5},
    {SPV_KHR_float_controls, 5},  // Vulkan 1.1 needs it even in SPIR-V 1.4.
    {SPV_KHR_physical_storage_buffer, 5},
    {SPV_KHR_vulkan_memory_model, 5},
    {SPV_EXT_demote_to_helper_invocation, 6},
    {SPV_KHR_integer_dot_product, 6},
    {SPV_KHR_non_semantic_info, 6},
    {SPV_KHR_terminate_invocation, 6},
};

// OpenCL aligns a scalar or a vector to its size, and takes three lanes for four.
bool has_natural_alignment(LoadOrStore access, uint32_t mask_index) {
  const Type type = access.pointer().type().pointee();
  return !access.module().features.is_structured() &&
         access.access_mask() == raw(MemoryAccessMask::Aligned) &&
         access.word(mask_index + 1) * 8 == type.lane_type().width() * std::bit_ceil(type.lanes());
}

// How many operands it needs.
uint32_t without_defaults(Inst inst) {
  const uint32_t count = inst.operand_count();
  if (const auto access = inst.as<LoadOrStore>()) {
    const uint32_t mask_index = inst.is(Op::Load) ? 1 : 2;
    return access.access_mask() == 0 || has_natural_alignment(access, mask_index) ? mask_index
                                                                                  : count;
  }
  const bool has_optional_mask = inst.is(Op::ImageSampleImplicitLod, Op::ImageFetch, Op::ImageRead,
                                         Op::ImageWrite, Op::ImageGather);
  return has_optional_mask && ImageAccess(inst).mask() == 0 ? ImageAccess(inst).mask_index()
                                                            : count;
}

bool is_layout(Inst annotation) {
  using enum Decoration;
  return one_of(Annotation(annotation).kind(), Offset, ArrayStride, MatrixStride, RowMajor,
                ColMajor);
}

}  // namespace

bool remove_default_operands(Module& module) {
  return rewrite_each_inst(module, [&](Inst inst) {
    const uint32_t count = without_defaults(inst);
    if (count == inst.operand_count()) return false;
    module.truncate_operands(inst.handle(), count);
    return true;
  });
}

bool remove_unused_layouts(Module& module) {
  // With these, a type has a layout although no pointer leads to it.
  if (!module.features.is_structured() || module.features.has(Capability::Linkage) ||
      module.may_contain(Op::TypeUntypedPointerKHR, Op::AbortKHR, Op::ConstantDataKHR,
                         Op::SpecConstantDataKHR))
    return false;
  Vec<Inst> pending;
  for (const Type type : module.section<Type>(Section::Globals)) {
    if (type.is_pointer() &&
        !one_of(type.storage(), StorageClass::Function, StorageClass::Private, StorageClass::Input))
      pending.push_back(type);
  }
  InstSet may_need_layout(module);
  while (!pending.empty()) {
    const Inst type = pending.pop();
    if (may_need_layout.insert(type)) type.for_each_id([&](Inst part) { pending.push_back(part); });
  }
  bool changed = false;
  for (const Type type : module.section<Type>(Section::Globals)) {
    if ((type.is_struct() || type.is_array()) && !may_need_layout.contains(type))
      changed |= remove_annotations(type, is_layout);
  }
  return changed;
}

bool remove_core_extensions(Module& module) {
  bool changed = false;
  for (const auto [extension, minor_version] : kIncorporated) {
    if (module.features.is_at_least(minor_version)) changed |= remove_extension(module, extension);
  }
  return changed;
}

}  // namespace spur::passes
