// Built-in variables under Vulkan: their types, storage classes and stages. In the messages, {0} is
// the built-in and {1} the number of the VUID.
#include <algorithm>

#include "validate/interface/built_in_table.hpp"
#include "validate/phases.hpp"

namespace spur::val {
namespace {

using enum BuiltIn;

// A longer block repeats a built-in, which no interface may do. Looking no further keeps many
// variables of one huge block linear.
constexpr uint32_t kMostDistinctBuiltIns = 256;

// A variable or a member with a BuiltIn decoration.
struct Declaration {
  BuiltIn built_in;
  const Inst* source;
  const Type* type;
  Decorations decorations;
  bool is_member;
};

template <typename Visit>
void for_each_built_in(const Module& module, const Type& block, Visit&& visit,
                       uint32_t limit = kMostDistinctBuiltIns) {
  if (!block.is(Role::BuiltInBlock)) return;
  uint32_t number = 0;
  for (const Decorations& member : module.members_of(block)) {
    if (number == limit) break;
    const Annotation& annotation = *member.find(Decoration::BuiltIn);
    visit({static_cast<BuiltIn>(annotation.value()), annotation.source, &block.member(number++),
           member, true});
  }
}

template <typename Visit>
void visit_own_built_in(const Inst& variable, Visit&& visit) {
  if (const Annotation* annotation = variable.decorations.find(Decoration::BuiltIn))
    visit({static_cast<BuiltIn>(annotation->value()), annotation->source, &data_type(variable),
           variable.decorations, false});
}

bool has_type(const Type& type, const BuiltInRule& rule) {
  if (rule.array_length == BuiltInRule::kNotAnArray)
    return type.is(rule.type) && (!type.is(kMatrix) || type.element().lanes == 3);
  return type.is(Op::TypeArray) && type.element().is(rule.type) &&
         (rule.array_length == BuiltInRule::kAnyLength || type.length() == rule.array_length);
}

bool has_arrayed_type(const Type& type, const BuiltInRule& rule) {
  return type.is(Op::TypeArray) && has_type(type.element(), rule);
}

bool needs_own_variable(BuiltIn built_in) {
  return (built_in >= SubgroupEqMask && built_in <= SubgroupLtMask) ||
         one_of(built_in, SubgroupSize, SubgroupLocalInvocationId, SubgroupId, NumSubgroups,
                WorkgroupSize, SamplerHeapEXT, ResourceHeapEXT);
}

// Their types depend on where they are used, so a wrong place is reported first.
bool is_typed_by_place(BuiltIn built_in) {
  return one_of(built_in, Position, PointSize, ClipDistance, CullDistance, CullPrimitiveEXT,
                PrimitiveShadingRateKHR);
}

void check_type(const Module& module, const Declaration& declaration) {
  const BuiltIn built_in = declaration.built_in;
  const Inst& source = *declaration.source;
  const Type& type = *declaration.type;
  const bool is_member = declaration.is_member;
  require(built_in != VertexId, source, "[BuiltIn-04668] Vulkan has no VertexId; use VertexIndex");
  require_extra(module, !one_of(built_in, SecondaryPositionNV, SecondaryViewportMaskNV), source,
                "[BuiltIn-04668] Vulkan has no {}", built_in);
  require(!is_member || !needs_own_variable(built_in), source, "{} cannot be a member", built_in);
  const BuiltInRule* rule = find_built_in_rule(built_in);
  if (!rule) return;
  const PerPrimitiveRule* per_primitive =
      module.has(Capability::MeshShadingEXT, Capability::MeshShadingNV)
          ? find_per_primitive_rule(built_in)
          : nullptr;
  const bool may_be_arrayed =
      !is_member && (per_primitive || one_of(built_in, Position, PointSize, ClipDistance,
                                             CullDistance, PrimitiveId));
  if (has_type(type, *rule) || (may_be_arrayed && has_arrayed_type(type, *rule))) return;
  const uint32_t vuid = per_primitive && module.has(Capability::MeshShadingEXT)
                            ? per_primitive->type_vuid
                            : rule->vuids.type;
  require(rule->array_length != BuiltInRule::kNotAnArray, source,
          "[{0}-{0}-{1:05}] {0} must be {2}, not {3}", built_in, vuid, rule->type, type);
  require(rule->array_length != BuiltInRule::kAnyLength, source,
          "[{0}-{0}-{1:05}] {0} must be an array, each element {2}", built_in, vuid, rule->type);
  reject(source, "[{0}-{0}-{1:05}] {0} must be an array of {2}, each {3}", built_in, vuid,
         rule->array_length, rule->type);
}

void check_stage_capabilities(const Module& module, const Declaration& declaration,
                              const Inst& variable, Stages stages) {
  using enum Capability;
  const BuiltIn built_in = declaration.built_in;
  if (one_of(built_in, Layer, ViewportIndex) && overlap(stages, kVertex | kTessEvaluation)) {
    require(module.has(ShaderViewportIndexLayerEXT,
                       built_in == Layer ? ShaderLayer : ShaderViewportIndex),
            variable,
            "[{0}-{0}-{1:05}] before a geometry shader, {0} needs the ShaderViewportIndexLayerEXT "
            "capability",
            built_in, built_in == Layer ? 4273 : 4405);
  }
  require(built_in != PrimitiveId || !overlap(stages, kFragment) ||
              module.has(MeshShadingEXT, MeshShadingNV, Geometry, Tessellation),
          variable,
          "[PrimitiveId-Fragment-04333] a fragment shader's PrimitiveId needs a geometry, "
          "tessellation or mesh capability");
  require(built_in != FragDepth || !overlap(stages, kLacksDepthReplacing), variable,
          "[FragDepth-FragDepth-04216] an entry point that uses FragDepth needs DepthReplacing");
}

void check_use(const Module& module, const Declaration& declaration, const Inst& variable,
               Stages stages) {
  const BuiltIn built_in = declaration.built_in;
  const StorageClass storage = variable.type().storage();
  if (one_of(built_in, SamplerHeapEXT, ResourceHeapEXT)) {
    return require_extra(module, storage == StorageClass::UniformConstant, variable,
                         "[{0}-{0}-{1:05}] {0} must be in UniformConstant memory", built_in,
                         built_in == SamplerHeapEXT ? 11239 : 11241);
  }
  const BuiltInRule* rule = find_built_in_rule(built_in);
  if (!rule) return;
  const bool is_input = storage == StorageClass::Input;
  const Stages allowed = is_input                          ? rule->inputs
                         : storage == StorageClass::Output ? rule->outputs
                                                           : kNoStage;
  require(allowed != kNoStage, variable, "[{0}-{0}-{1:05}] {0} cannot be in {2} memory", built_in,
          rule->vuids.storage, storage);
  const Stages strays = stages & (kAllStages - allowed);
  const Stages reversed = strays & (rule->inputs | rule->outputs);
  require(reversed == kNoStage, variable, "[{0}-{0}-{1:05}] {0} is not {2:a} of {3:a} shader",
          built_in, is_input ? rule->vuids.not_an_input : rule->vuids.not_an_output, storage,
          reversed);
  require(strays == kNoStage, variable, "[{0}-{0}-{1:05}] {2:a} shader has no {0}", built_in,
          rule->vuids.stage, strays);
  require(
      !overlap(stages, kVertex | kFragment) || !has_arrayed_type(*declaration.type, *rule) ||
          declaration.source->is(Role::Faulty),
      variable,
      "[{0}-{0}-{1:05}] in a vertex or fragment shader, {0} has no array of vertices or primitives",
      built_in, rule->vuids.type);
  check_stage_capabilities(module, declaration, variable, stages);
  require(!one_of(built_in, TessLevelInner, TessLevelOuter) || declaration.is_member ||
              variable.has(Decoration::Patch),
          variable, "[TessLevelInner-10880] {} must also be Patch", built_in);
}

void check_mesh_output(const Module& module, const EntryPoint& entry,
                       const Declaration& declaration, const Inst& variable) {
  const BuiltIn built_in = declaration.built_in;
  const auto require_count = [&](uint32_t vuid) {
    const uint32_t count =
        module.find_mode(*entry.function, ExecutionMode::OutputPrimitivesEXT).word(3);
    require(!known_to_differ(data_type(variable).length(), count), variable,
            "[{0}-{0}-{1:05}] {0} must have an element for each of the {2} primitives", built_in,
            vuid, count);
  };
  if (const PerPrimitiveRule* rule = find_per_primitive_rule(built_in)) {
    require(variable.has(Decoration::PerPrimitiveEXT) ||
                declaration.decorations.has(Decoration::PerPrimitiveEXT),
            variable, "[{0}-{0}-{1:05}] in a mesh shader, {0} must be PerPrimitiveEXT", built_in,
            rule->decoration_vuid);
    require(!declaration.is_member || module.innermost(data_type(variable)).has(Decoration::Block),
            variable, "[{0}-{0}-{1:05}] the struct that holds {0} must be a Block", built_in,
            rule->type_vuid);
    require_count(declaration.is_member ? rule->block_size_vuid : rule->array_size_vuid);
  } else if (built_in >= PrimitivePointIndicesEXT && built_in <= PrimitiveTriangleIndicesEXT) {
    constexpr ExecutionMode kTopologies[] = {ExecutionMode::OutputPoints,
                                             ExecutionMode::OutputLinesEXT,
                                             ExecutionMode::OutputTrianglesEXT};
    const ExecutionMode topology = kTopologies[raw(built_in) - raw(PrimitivePointIndicesEXT)];
    const uint32_t first_vuid = find_built_in_rule(built_in)->vuids.stage;
    require(module.find_mode(*entry.function, topology), variable,
            "[{0}-{0}-{1:05}] {0} needs the {2} mode", built_in, first_vuid + 1, topology);
    require_count(first_vuid + 5);
  }
}

void check_mesh_outputs(Module& module, const EntryPoint& entry) {
  for (const Inst* variable : entry.interface()) {
    const auto check = [&](const Declaration& declaration) {
      const bool is_unused = module.globals[variable->slot].stages == kNoStage;
      module.check_extra_if(is_unused,
                            [&] { check_mesh_output(module, entry, declaration, *variable); });
    };
    if (variable->type().storage() != StorageClass::Output) continue;
    module.attempt([&] {
      visit_own_built_in(*variable, check);
      for_each_built_in(module, module.innermost(data_type(*variable)), check);
    });
  }
}

void check_workgroup_size(const Module& module, const Inst& constant) {
  for (const Function& function : module.functions) {
    if (!overlap(function.stages, kAllStages - kWorkgroupStages)) continue;
    for (const Inst* inst = function.inst; !inst->is(Op::FunctionEnd); ++inst) {
      for (const Inst* operand : inst->links_from(1)) {
        if (*operand == constant)
          require_stages(module, *inst, kWorkgroupStages,
                         "[WorkgroupSize-WorkgroupSize-04425] {1:a} shader has no WorkgroupSize");
      }
    }
  }
}

}  // namespace

void check_built_ins(Module& module) {
  if (!module.is_vulkan || !module.may_use(Decoration::BuiltIn)) return;
  Vec<Declaration> postponed;
  const auto check_declared = [&](const Declaration& declaration) {
    if (is_typed_by_place(declaration.built_in)) return postponed.push_back(declaration);
    module.attempt([&] { check_type(module, declaration); });
  };
  for (const Type* type : module.aggregates)
    for_each_built_in(module, *type, check_declared, UINT32_MAX);
  // Of several that share a wrong type, spirv-val names the one with the lowest id.
  Vec<const Inst*> variables;
  for (const GlobalVariable& global : module.globals) {
    if (global.inst->has(Decoration::BuiltIn)) variables.push_back(global.inst);
  }
  std::ranges::sort(variables, {}, [](const Inst* variable) { return variable->word(2); });
  for (const Inst* variable : variables) visit_own_built_in(*variable, check_declared);

  for (const GlobalVariable& global : module.globals) {
    const Inst& variable = *global.inst;
    const auto check = [&](const Declaration& declaration) {
      check_use(module, declaration, variable, global.stages);
    };
    module.attempt([&] {
      visit_own_built_in(variable, check);
      for_each_built_in(module, module.innermost(data_type(variable)), check);
    });
  }
  for (const Declaration& declaration : postponed)
    module.attempt([&] { check_type(module, declaration); });
  for (const EntryPoint& entry : module.entry_points) {
    if (entry.stage == kMeshExt && !entry.inst->is(Role::Faulty)) check_mesh_outputs(module, entry);
  }
  const Inst& size = *module.workgroup_size;
  if (size.is(Role::Constant)) check_workgroup_size(module, size);
}

}  // namespace spur::val
