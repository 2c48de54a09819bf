#include "execute/entry_point.hpp"

#include <set>

#include "semantics/obligations.hpp"

namespace spur::execute {
namespace {

using binary::InstView;

bool is_per_sample(const Annotations& annotations, uint32_t target, uint32_t member) {
  const auto built_in = annotations.find(target, Decoration::BuiltIn, member);
  return annotations.has(target, Decoration::Sample, member) ||
         (built_in && switches_on_sample_shading(static_cast<BuiltIn>(*built_in)));
}

bool has_per_sample_member(const Annotations& annotations, const Type& block) {
  bool found = false;
  for (uint32_t member = 0; member < block.members.size(); ++member)
    found |= is_per_sample(annotations, block.id, member);
  return found;
}

}  // namespace

bool EntryPoint::has_workgroups() const {
  using enum ExecutionModel;
  return one_of(model, GLCompute, Kernel, TaskNV, TaskEXT, MeshNV, MeshEXT, TessellationControl);
}

bool EntryPoint::shares_outputs() const {
  using enum ExecutionModel;
  return one_of(model, TaskNV, MeshNV, MeshEXT, TessellationControl);
}

std::vector<EntryPoint> entry_points_of(const binary::View& view, const Annotations& annotations) {
  std::vector<EntryPoint> found;
  std::vector<EntryPoint> exported;
  for (const InstView& inst : view.instructions()) {
    if (inst.op() == Op::EntryPoint) {
      const std::string_view name = inst.string(3);
      found.push_back({std::string(name), static_cast<ExecutionModel>(inst.word(1)), inst.word(2),
                       inst.words().subspan(4 + name.size() / 4)});
    } else if (inst.op() == Op::Function) {
      if (!found.empty()) break;
      if (const std::string_view name = annotations.export_name_of(inst.result_id()); !name.empty())
        exported.push_back({.name = std::string(name), .function = inst.result_id()});
    }
  }
  return found.empty() ? exported : found;
}

Modes::Modes(Declarations& declarations, const EntryPoint& entry_point)
    : annotations_(declarations.annotations()) {
  const bool is_shader = declarations.has(Capability::Shader);
  for (Controls& controls : controls_) controls.licence = {is_shader, is_shader};
  // A kernel leaves its size to the host.
  if (!is_shader) workgroup_size_[0] = 4;
  for (const InstView& inst : declarations.view().instructions()) {
    if (inst.op() == Op::Function) break;
    if (one_of(inst.op(), Op::ExecutionMode, Op::ExecutionModeId)) {
      if (inst.word(1) == entry_point.function) read_mode(declarations, inst);
    } else if (one_of(inst.op(), Op::ConstantComposite, Op::SpecConstantComposite) &&
               entry_point.model != ExecutionModel::TessellationControl &&
               annotations_.find(inst.result_id(), Decoration::BuiltIn) ==
                   raw(BuiltIn::WorkgroupSize)) {
      if (inst.word_count() != 6) unsupported("a WorkgroupSize that does not have three numbers");
      for (uint32_t i = 0; i < 3; ++i)
        workgroup_size_[i] = saturate(declarations.constant(inst.word(3 + i)));
    }
  }
  if (!entry_point.has_workgroups()) workgroup_size_ = {1, 1, 1};
  if (entry_point.model != ExecutionModel::Fragment) return;
  std::set<uint32_t> seen_types;
  for (const uint32_t id : entry_point.interface) {
    const Variable listed = declarations.variable(*declarations.view().definition(id));
    if (listed.storage != StorageClass::Input) continue;
    const Type& type = listed.type->without_arrays();
    shades_samples_ |=
        is_per_sample(annotations_, listed.id, Annotations::kWhole) ||
        (seen_types.insert(type.id).second && has_per_sample_member(annotations_, type));
  }
}

void Modes::read_mode(Declarations& declarations, const InstView& mode) {
  const std::span<const uint32_t> arguments = mode.words().subspan(3);
  const auto licence = [&]() -> FloatLicence& {
    return controls_[std::min(arguments[0] / 32, 2U)].licence;
  };
  switch (static_cast<ExecutionMode>(mode.word(2))) {
    case ExecutionMode::LocalSize:
      workgroup_size_ = {arguments[0], arguments[1], arguments[2]};
      break;
    case ExecutionMode::LocalSizeId:
      for (uint32_t i = 0; i < 3; ++i)
        workgroup_size_[i] = saturate(declarations.constant(arguments[i]));
      break;
    case ExecutionMode::OutputVertices:
      // A mesh shader has this mode too, and a local size.
      if (!declarations.has(Capability::MeshShadingEXT) &&
          !declarations.has(Capability::MeshShadingNV))
        workgroup_size_ = {arguments[0], 1, 1};
      break;
    case ExecutionMode::SignedZeroInfNanPreserve: licence().ignores_specials = false; break;
    case ExecutionMode::DenormFlushToZero: licence().flushes_denormals = true; break;
    case ExecutionMode::RoundingModeRTZ: licence().rounding = Rounding::TowardZero; break;
    case ExecutionMode::FPFastMathDefault:
      has_default_flags_ = true;
      controls_[std::min(declarations.type(arguments[0])->scalar.width / 32, 2)].default_flags =
          static_cast<uint32_t>(declarations.constant(arguments[1]));
      break;
    default: break;
  }
}

FloatLicence Modes::licence_of(const Instruction& inst, uint32_t result_id) const {
  const Scalar scalar = inst.type->scalar.is_float() || inst.operands.empty()
                            ? inst.type->scalar
                            : inst.operands[0].type->scalar;
  if (!scalar.is_float()) return {};
  const Controls& controls = controls_[scalar.width / 32];
  FloatLicence licence = controls.licence;
  std::optional<uint32_t> flags = annotations_.find(result_id, Decoration::FPFastMathMode);
  if (!flags && has_default_flags_) flags = controls.default_flags.value_or(0);
  if (flags) {
    using enum FPFastMathModeMask;
    licence.is_loose = has_any(*flags, Fast, AllowContract, AllowReassoc, AllowTransform);
    licence.ignores_specials = has_any(*flags, Fast, NotNaN, NotInf);
  }
  if (annotations_.has(result_id, Decoration::NoContraction)) licence.is_loose = false;
  if (const auto rounding = annotations_.find(result_id, Decoration::FPRoundingMode))
    licence.rounding = static_cast<Rounding>(*rounding);
  return licence;
}

}  // namespace spur::execute
