// The global variables that entry points list and use.
#include <algorithm>
#include <bit>

#include "validate/phases.hpp"

namespace spur::val {
namespace {

using enum StorageClass;

constexpr uint32_t kBatchSize = 64;

bool is_interface(const Module& module, const Inst& variable) {
  return module.minor_version >= 4 || one_of(variable.type().storage(), Input, Output);
}

// The rules for the variables that one entry point lists.
class ListCheck {
 public:
  ListCheck(const Module& module, const EntryPoint& entry)
      : module_(module), entry_(entry), inst_(*entry.inst) {}

  void add(const Inst& variable) {
    const StorageClass storage = variable.type().storage();
    if (one_of(storage, Input, Output)) return add_varying(variable, storage);
    if (storage == Workgroup) return add_shared(variable);
    if (storage == TaskPayloadWorkgroupEXT && overlap(entry_.stage, kTaskExt | kMeshExt))
      only_one(storage, "lists more than one {} variable");
    if (!module_.is_vulkan) return;
    if (storage == PushConstant && !module_.has(Capability::PushConstantBanksNV))
      only_one(storage, "[OpVariable-06673] lists more than one {} variable");
    if (storage == IncomingRayPayloadKHR)
      only_one(storage, "[IncomingRayPayloadKHR-04700] lists more than one {} variable");
    if (storage == HitAttributeKHR)
      only_one(storage, "[HitAttributeKHR-04702] lists more than one {} variable");
    if (storage == IncomingCallableDataKHR)
      only_one(storage, "[IncomingCallableDataKHR-04706] lists more than one {} variable");
  }

  // Before SPIR-V 1.4 a variable may be listed again, but Vulkan takes each built-in only once.
  void add_built_ins(const Inst& variable) {
    if (!module_.is_vulkan) return;
    const StorageClass storage = variable.type().storage();
    add_built_in(variable.decorations, storage);
    const Type& block = module_.innermost(data_type(variable));
    if (!block.is(Role::BuiltInBlock)) return;
    for (const Decorations& member : module_.members_of(block)) add_built_in(member, storage);
  }

  void finish() const {
    if (shared_blocks_ == 0 || module_.has(Capability::UntypedPointersKHR)) return;
    require(shared_blocks_ == shared_, inst_,
            "either all of its Workgroup variables are blocks, or none is");
    require(shared_blocks_ == 1 || shared_blocks_ == aliased_blocks_, inst_,
            "its Workgroup blocks overlap, so each must be Aliased");
  }

 private:
  void only_one(StorageClass storage, const char* message) {
    require(!singles_.contains(storage), inst_, message, storage);
    singles_.push_back(storage);
  }

  void add_shared(const Inst& variable) {
    ++shared_;
    if (!data_type(variable).has(Decoration::Block))
      return require(variable.is(Op::Variable) || !module_.is_shader(), variable,
                     "a shader's untyped Workgroup variable must be a Block");
    require_capability(module_, inst_, Capability::WorkgroupMemoryExplicitLayoutKHR,
                       "a Workgroup block");
    ++shared_blocks_;
    aliased_blocks_ += variable.has(Decoration::Aliased);
  }

  void add_built_in(Decorations decorations, StorageClass storage) {
    const std::optional<uint32_t> built_in = decorations.value(Decoration::BuiltIn);
    if (!built_in) return;
    Vec<uint32_t>& seen = storage == Input ? input_built_ins_ : output_built_ins_;
    require(!seen.contains(*built_in), inst_,
            storage == Input ? "[OpEntryPoint-09658] has two inputs for {}"
                             : "[OpEntryPoint-09659] has two outputs for {}",
            static_cast<BuiltIn>(*built_in));
    seen.push_back(*built_in);
  }

  void add_varying(const Inst& variable, StorageClass storage) {
    const Type& type = data_type(variable);
    require(!type.is(Role::BuiltInBlock) || type.has(Decoration::Block), variable,
            "[Location-04919] a struct of built-ins must be a Block");
    add_built_ins(variable);
    if (type.is(Role::BuiltInBlock)) only_one(storage, "lists more than one {} block of built-ins");
    if (variable.has(Decoration::PerPrimitiveEXT)) {
      require_extra(module_, entry_.stage != kFragment || storage == Input, variable,
                    "in a fragment shader, PerPrimitiveEXT is for inputs");
      require(entry_.stage != kMeshExt || storage == Output, variable,
              "[PrimitiveId-PrimitiveId-04336] in a mesh shader, PerPrimitiveEXT is for outputs");
    }
    if (entry_.stage == kMeshExt && storage == Output && !type.is(Op::TypeArray)) {
      module_.check_extra_if(variable.has(Decoration::BuiltIn),
                             [&] { reject(variable, "a mesh shader's output must be an array"); });
    }
    if (!overlap(entry_.stage, kMeshNv | kTaskNv) && type.holds(Content::ExplicitLayout) &&
        (module_.types[type.slot].has_member_offset || type.has(Decoration::Offset))) {
      require(storage == Output, variable,
              "[Offset-12509] the members of an input cannot have an Offset");
      require(
          module_.has(Capability::TransformFeedback), variable,
          "[Offset-04716] the members of an output can have an Offset only for transform feedback");
    }
    if (!module_.is_vulkan) return;
    require(
        !type.is(Role::BuiltInBlock) || !variable.has(Decoration::Location, Decoration::Component),
        variable, "[Location-04915] a block of built-ins cannot have a Location or a Component");
    check_interpolation(variable, type, storage);
    if (type.is_array() && type.element().is_array()) check_nested_arrays(variable, storage);
  }

  // The outer array may be one of vertices or primitives.
  void check_nested_arrays(const Inst& variable, StorageClass storage) const {
    const Stages arrayed = storage == Input ? kTessellation | kGeometry : kTessControl | kMesh;
    require_extra(
        module_,
        !variable.has(Decoration::Component) || overlap(entry_.stage, arrayed) ||
            variable.has(Decoration::PerVertexKHR),
        variable,
        "[Execution-{}] in {:a} shader, {:a} with a Component cannot be an array of arrays",
        storage == Input ? 10584 : 10585, entry_.model, storage);
  }

  void check_interpolation(const Inst& variable, const Type& type, StorageClass storage) const {
    using enum Decoration;
    require(!type.holds(Content::PhysicalPointer), variable,
            "[Input-09557] an input or output cannot hold a PhysicalStorageBuffer pointer; pass "
            "its address instead");
    if (variable.has(Flat, NoPerspective, Sample, Centroid)) {
      require(entry_.stage != kFragment || storage == Input, variable,
              "[Flat-06201] a fragment shader's output is not interpolated");
      require(entry_.stage != kVertex || storage == Output, variable,
              "[Flat-06202] a vertex shader's input is not interpolated");
    }

    if (variable.has(PerVertexKHR)) {
      require(entry_.stage == kFragment, variable,
              "[PerVertexKHR-06777] PerVertexKHR is for fragment shaders");
      require(type.is_array(), variable, "[Input-06778] a PerVertexKHR input must be an array");
    }
    if (entry_.stage != kFragment || storage == Output || variable.has(Flat)) return;
    constexpr const char* kMessage =
        "[Flat-04744] a fragment shader's input of integers or doubles must be Flat";
    require(!type.is(kInts) && !type.is(kFloat.bits(64)), variable, kMessage);
    require_extra(module_, !type.is(kFloatVector.bits(64)), variable, kMessage);
  }

  const Module& module_;
  const EntryPoint& entry_;
  const Inst& inst_;
  Vec<StorageClass> singles_;
  Vec<uint32_t> input_built_ins_;
  Vec<uint32_t> output_built_ins_;
  uint32_t shared_ = 0;
  uint32_t shared_blocks_ = 0;
  uint32_t aliased_blocks_ = 0;
};

// Sets `bit` for each variable that the entry point lists.
void check_list(const Module& module, const EntryPoint& entry, uint64_t bit,
                std::span<uint64_t> listed) {
  ListCheck check(module, entry);
  for (Operand variable = entry.inst->at(entry.interface_word); variable;
       variable = variable.next()) {
    require(variable->is(Role::GlobalVariable), variable, "must be a global variable");
    require(is_interface(module, *variable), variable,
            "must be an input or an output, before SPIR-V 1.4");
    require((listed[variable->slot] & bit) == 0 || module.minor_version < 4, variable,
            "is listed twice");
    if ((listed[variable->slot] & bit) == 0) {
      check.add(*variable);
    } else {
      check.add_built_ins(*variable);
    }
    listed[variable->slot] |= bit;
  }
  check.finish();
}

void check_resource(const Module& module, const GlobalVariable& global) {
  const Inst& variable = *global.inst;
  const StorageClass storage = variable.type().storage();
  const Type& type = data_type(variable).without_array();
  const bool is_buffer = one_of(storage, Uniform, StorageBuffer);
  const bool is_used = global.stages != kNoStage;
  if (module.env.api == ClientApi::OpenGl) {
    require_extra(module,
                  !is_buffer || !is_used || !type.is_block() || variable.has(Decoration::Binding),
                  variable, "a buffer needs a Binding");
  }
  if (!module.is_vulkan) return;

  require(!one_of(storage, StorageBuffer, PushConstant) || type.has(Decoration::Block), variable,
          "[PushConstant-06675] the struct of {:a} variable must be a Block", storage);
  require(storage != Uniform || type.is_block(), variable,
          "[Uniform-06676] the struct of a Uniform variable must be a Block or a BufferBlock");
  if ((!is_buffer && storage != UniformConstant) || variable.has(Decoration::BuiltIn)) return;
  if (!is_used && (module.options.before_hlsl_legalization ||
                   !variable.has(Decoration::DescriptorSet, Decoration::Binding)))
    return;
  for (const Decoration needed : {Decoration::DescriptorSet, Decoration::Binding})
    require(variable.has(needed), variable, "[UniformConstant-06677] a resource needs {:a}",
            needed);
}

// Each of up to 64 entry points is a bit.
void check_batch(Module& module, std::span<const EntryPoint> entries) {
  Vec<uint64_t, 16> reaching(module.functions.size());
  Vec<uint64_t, 32> listed(module.globals.size());
  Vec<uint64_t, 32> using_it(module.globals.size());
  for (uint32_t number = 0; number < entries.size(); ++number) {
    const EntryPoint& entry = entries[number];
    const uint64_t bit = uint64_t{1} << number;
    module.attempt([&] { check_list(module, entry, bit, listed); });
    if (!entry.inst->is(Role::Faulty)) reaching[entry.function->slot] |= bit;
  }
  spread_to_callees(module, reaching);
  for (const GlobalUse& use : module.global_uses) using_it[use.variable] |= reaching[use.function];

  uint64_t using_push_constants = 0;
  for (uint32_t number = 0; number < module.globals.size(); ++number) {
    const Inst& variable = *module.globals[number].inst;
    const uint64_t users = using_it[number];
    const uint64_t unlisted = is_interface(module, variable) ? users & ~listed[number] : 0;
    module.attempt([&] {
      if (unlisted != 0)
        reject(*entries[std::countr_zero(unlisted)].inst,
               "must list {}, which the entry point uses", variable);
      if (variable.type().storage() != PushConstant || !module.is_vulkan ||
          module.has(Capability::PushConstantBanksNV))
        return;
      const uint64_t earlier = std::exchange(using_push_constants, using_push_constants | users);
      require((earlier & users) == 0, variable,
              "[OpEntryPoint-06674] an entry point can use only one block of push constants");
    });
  }
}

}  // namespace

void check_interfaces(Module& module) {
  for (const GlobalVariable& global : module.globals)
    module.attempt([&] { check_resource(module, global); });
  const std::span<const EntryPoint> entries = module.entry_points;
  for (size_t first = 0; first < entries.size(); first += kBatchSize)
    check_batch(module,
                entries.subspan(first, std::min<size_t>(kBatchSize, entries.size() - first)));
  if (module.is_vulkan) check_locations(module);
}

}  // namespace spur::val
