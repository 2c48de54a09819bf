// Extensions, imports of instruction sets, and debug instructions.
#include <algorithm>
#include <charconv>

#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

constexpr uint32_t kNewestClspvReflection = 7;
constexpr uint32_t kOldestShaderDebug = 100;

struct OldestVersion {
  Extension extension;
  uint32_t minor;
  bool is_extra = false;
};

constexpr OldestVersion kOldestVersions[] = {
    {Extension::SPV_EXT_cooperative_matrix_maintenance1, 3, true},
    {Extension::SPV_EXT_mesh_shader, 4},
    {Extension::SPV_EXT_shader_invocation_reorder, 4},
    {Extension::SPV_KHR_opacity_micromap, 4},
    {Extension::SPV_KHR_vulkan_memory_model, 3},
    {Extension::SPV_KHR_workgroup_memory_explicit_layout, 4},
    {Extension::SPV_NV_cluster_acceleration_structure, 4},
    {Extension::SPV_NV_cooperative_matrix_decode_vector, 6, true},
    {Extension::SPV_NV_linear_swept_spheres, 4},
    {Extension::SPV_NV_shader_invocation_reorder, 4},
    {Extension::SPV_QCOM_cooperative_matrix_conversion, 3},
    {Extension::SPV_QCOM_image_processing, 4},
    {Extension::SPV_QCOM_image_processing2, 4},
    {Extension::SPV_QCOM_image_processing3, 4, true},
    {Extension::SPV_QCOM_subgroup_size, 1, true},
};

void check_extension(const Module& module, const Inst& inst) {
  const std::optional<Extension> extension = grammar::find_extension(inst.string(1));
  for (const OldestVersion& oldest : kOldestVersions) {
    if (oldest.extension != extension || module.minor_version >= oldest.minor) continue;
    module.check_extra_if(oldest.is_extra, [&] {
      reject(inst, "{} needs SPIR-V 1.{}", inst.string(1), oldest.minor);
    });
  }
}

void check_import(const Module& module, const Inst& import) {
  require(!is_non_semantic(import.ext_set) || module.minor_version >= 6 ||
              module.has(Extension::SPV_KHR_non_semantic_info),
          import, "a non-semantic set needs SPIR-V 1.6 or the extension SPV_KHR_non_semantic_info");
  require(import.ext_set != ExtSet::ShaderDebug || version_of_import(import) >= kOldestShaderDebug,
          import, "the name must end with a version, {} or later", kOldestShaderDebug);
  require(import.ext_set != ExtSet::GraphDebug || module.has(Extension::SPV_ARM_graph), import,
          "this set needs the extension SPV_ARM_graph");
  require(!one_of(import.ext_set, ExtSet::GraphDebug, ExtSet::MlOperations) ||
              version_of_import(import) >= 1,
          import, "the name must end with a version");
}

void check_forward_references(const Inst& inst) {
  require(is_non_semantic(inst.ext_set), inst,
          "OpExtInstWithForwardRefsKHR is only for non-semantic sets");
  const auto is_ahead = [&inst](const Inst* def) { return def->index >= inst.index; };
  require(std::ranges::any_of(inst.links_from(inst.first_operand), is_ahead), inst,
          "has no forward reference, so it must be an OpExtInst");
}

// This holds even for a set that has no rules here. Debug information names strings.
void check_typeless_operands(const Inst& inst) {
  for (uint32_t position = inst.first_operand; position < inst.word_count; ++position) {
    const Operand use = inst.at(position);
    require(is_debug_info(inst.ext_set) ? !use->is(Op::Label) : !use->is(Role::Typeless), use,
            "is {:a}, where a value is needed", use->op);
  }
}

}  // namespace

uint32_t version_of_import(const Inst& import) {
  const std::string_view name = import.string(2);
  const char* end = name.data() + name.size();
  uint32_t version = 0;
  return std::from_chars(name.data() + (name.rfind('.') + 1), end, version).ptr == end ? version
                                                                                       : 0;
}

void check_extended(const Module& module, const Inst& inst) {
  if (inst.is(Op::Extension)) return check_extension(module, inst);
  if (inst.is(Op::ExtInstImport)) return check_import(module, inst);
  if (inst.is(Op::ExtInstWithForwardRefsKHR)) check_forward_references(inst);
  if (!is_non_semantic(inst.ext_set)) check_typeless_operands(inst);
  switch (inst.ext_set) {
    case ExtSet::Glsl: return check_glsl(module, inst);
    case ExtSet::OpenCl: return check_opencl(module, inst);
    case ExtSet::OpenClDebug:
    case ExtSet::ShaderDebug: return check_debug_info(inst);
    case ExtSet::GraphDebug: return check_graph_debug_info(inst);
    case ExtSet::DebugPrintf:
      expect(inst.result(), declared_by(Op::TypeVoid));
      return require(!inst.operand(0) || inst.operand(0)->is(Op::String), inst.operand(0),
                     "must be an OpString");
    case ExtSet::ClspvReflection: {
      const uint32_t version = version_of_import(inst.link(3));
      require(version >= 1 && version <= kNewestClspvReflection, inst,
              "the name of its set must end with a version from 1 to {}", kNewestClspvReflection);
      return check_clspv_reflection(module, inst);
    }
    default: return;
  }
}

void check_debug(const Module& module, const Inst& inst) {
  require(!inst.is(Op::SourceContinued) || module.before(inst).is(Op::Source, Op::SourceContinued),
          inst, "must follow an OpSource");
  if (inst.is(Op::Line))
    require(inst.operand(0)->is(Op::String), inst.operand(0), "must be an OpString");
}

void check_member_name(const Inst& inst) {
  const auto [target, member] = inst.operands<2>();
  require(target->is(Op::TypeStruct), target, "must be a struct type");
  require(member.literal() < target->member_count(), target, "has {} members, so none is number {}",
          target->member_count(), member.literal());
}

}  // namespace spur::val
