#include "spur/reflect.hpp"

#include <algorithm>

#include "execute/cell.hpp"
#include "reflect/glsl_names.hpp"
#include "reflect/resources.hpp"
#include "reflect/usage.hpp"
#include "semantics/locations.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

using namespace reflection;
using Kind = Reflection::Resource::Kind;
using Side = Reflection::EntryPoint::Side;

// From this version on, an entry point lists all the global variables that it uses.
constexpr uint32_t kListsAllVariables = 0x10400;

bool has_workgroups(ExecutionModel model) {
  using enum ExecutionModel;
  return one_of(model, GLCompute, Kernel, TaskNV, TaskEXT, MeshNV, MeshEXT);
}

// Empty for a float that is not one of IEEE 754.
std::string text_of(const InstView& type, uint64_t bits) {
  using Scalar = execute::Scalar::Kind;
  if (type.op() == Op::TypeBool) return bits != 0 ? "true" : "false";
  const bool is_real =
      type.op() == Op::TypeFloat && type.word_count() == 3 && FloatFormat::exists(type.word(2));
  if (!is_real && type.op() != Op::TypeInt) return "";
  const Scalar kind = is_real             ? Scalar::Float
                      : type.word(3) != 0 ? Scalar::Signed
                                          : Scalar::Unsigned;
  return execute::to_text({bits}, {kind, static_cast<uint8_t>(type.word(2))});
}

class Reflector {
 public:
  explicit Reflector(const binary::View& view)
      : view_(view),
        module_(view),
        types_(module_),
        usage_(view),
        found_(find_resources(module_, types_)) {}

  Reflection run() {
    Reflection result{.types = types_.describe_all()};
    for (const FoundResource& each : found_) {
      places_[each.variable->result_id()] = result.resources.size();
      if (view_.header().version < kListsAllVariables &&
          !one_of(each.resource.kind, Kind::Input, Kind::Output))
        result.common_resources.push_back(result.resources.size());
      result.resources.push_back(each.resource);
    }
    for (const InstView& inst : view_.instructions()) {
      note_workgroup(inst);
      if (const std::optional<uint32_t> id = module_.find(inst.result_id(), Decoration::SpecId);
          id && one_of(inst.op(), Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse))
        result.specialization_constants.push_back(describe_constant(inst, *id));
    }
    for (const InstView& inst : view_.instructions()) {
      if (inst.op() == Op::EntryPoint) result.entry_points.push_back(describe_entry_point(inst));
    }
    return result;
  }

 private:
  Reflection::Constant describe_constant(const InstView& inst, uint32_t spec_id) const {
    const InstView& type = module_.operand(inst, 1);
    return {std::string(module_.name_of(inst.result_id())), spec_id, inst.result_id(),
            glsl_name(module_, type),
            text_of(type, module_.value_of(inst.result_id()).value_or(0))};
  }

  std::array<Side, 3> sides_of(const InstView& inst, bool are_ids) const {
    std::array<Side, 3> sides;
    for (uint32_t axis = 0; axis < 3; ++axis) {
      const uint32_t word = inst.word(3 + axis);
      sides[axis] = are_ids ? Side{saturate(module_.value_of(word).value_or(0)),
                                   module_.find(word, Decoration::SpecId)}
                            : Side{word};
    }
    return sides;
  }

  void note_workgroup(const InstView& inst) {
    if (inst.word_count() != 6) return;
    if (one_of(inst.op(), Op::ExecutionMode, Op::ExecutionModeId)) {
      const auto mode = static_cast<ExecutionMode>(inst.word(2));
      if (one_of(mode, ExecutionMode::LocalSize, ExecutionMode::LocalSizeId))
        workgroups_[inst.word(1)] = sides_of(inst, mode == ExecutionMode::LocalSizeId);
    } else if (one_of(inst.op(), Op::ConstantComposite, Op::SpecConstantComposite) &&
               module_.find(inst.result_id(), Decoration::BuiltIn) == raw(BuiltIn::WorkgroupSize)) {
      common_workgroup_ = sides_of(inst, true);
    }
  }

  Reflection::EntryPoint describe_entry_point(const InstView& inst) const {
    const auto model = static_cast<ExecutionModel>(inst.word(1));
    const std::string_view name = inst.string(3);
    Reflection::EntryPoint entry_point{std::string(name), std::string(glsl_name(model))};
    const auto own = workgroups_.find(inst.word(2));
    if (own != workgroups_.end()) entry_point.workgroup = own->second;
    if (common_workgroup_ && has_workgroups(model)) entry_point.workgroup = common_workgroup_;
    for (const uint32_t id : inst.words().subspan(4 + name.size() / 4)) {
      if (const auto place = places_.find(id); place != places_.end())
        entry_point.listed.push_back(place->second);
    }
    for (const auto& [variable, access] : usage_.of(inst.word(2))) {
      const auto place = places_.find(variable);
      if (place == places_.end()) continue;
      const FoundResource& used = found_[place->second];
      entry_point.uses.push_back({place->second,
                                  {access.reads, access.writes && is_writable(used.resource.kind)},
                                  locations_of(used, model)});
    }
    std::ranges::sort(entry_point.uses, {}, &Reflection::Use::resource);
    return entry_point;
  }

  uint32_t locations_of(const FoundResource& found, ExecutionModel model) const {
    if (!one_of(found.resource.kind, Kind::Input, Kind::Output)) return 0;
    const uint32_t id = found.variable->result_id();
    const bool is_patch =
        module_.has(id, Decoration::Patch) ||
        module_.has(types_.without_arrays(*found.type).result_id(), Decoration::Patch, 0);
    const bool by_vertex = is_array(*found.type) &&
                           is_arrayed(model, static_cast<StorageClass>(found.variable->word(3)),
                                      is_patch, module_.has(id, Decoration::PerVertexKHR));
    return types_.locations_of(by_vertex ? module_.operand(*found.type, 2) : *found.type);
  }

  const binary::View& view_;
  ModuleIndex module_;
  Types types_;
  Usage usage_;
  std::vector<FoundResource> found_;
  std::unordered_map<uint32_t, size_t> places_;                   // By variable.
  std::unordered_map<uint32_t, std::array<Side, 3>> workgroups_;  // By function.
  std::optional<std::array<Side, 3>> common_workgroup_;
};

}  // namespace

std::string_view name_of(DescriptorType type) {
  using enum DescriptorType;
  switch (type) {
    case Sampler: return "sampler";
    case CombinedImageSampler: return "combined_image_sampler";
    case SampledImage: return "sampled_image";
    case StorageImage: return "storage_image";
    case UniformTexelBuffer: return "uniform_texel_buffer";
    case StorageTexelBuffer: return "storage_texel_buffer";
    case UniformBuffer: return "uniform_buffer";
    case StorageBuffer: return "storage_buffer";
    case InputAttachment: return "input_attachment";
    case AccelerationStructure: return "acceleration_structure";
    case Tensor: break;
  }
  return "tensor";
}

std::string_view kind_of(const Reflection::Resource& resource) {
  if (resource.descriptor_type) return name_of(*resource.descriptor_type);
  switch (resource.kind) {
    case Kind::Input: return "input";
    case Kind::Output: return "output";
    case Kind::PushConstants: return "push_constants";
    case Kind::AtomicCounter: return "atomic_counter";
    default: return "shader_record";
  }
}

Result<Reflection> reflect(std::span<const uint32_t> module) {
  return catch_failures([&] {
    const binary::View view(module);
    return Reflector(view).run();
  });
}

}  // namespace spur
