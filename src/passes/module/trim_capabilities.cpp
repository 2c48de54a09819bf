#include "passes/module/trim_capabilities.hpp"

#include <algorithm>

#include "binary/view.hpp"
#include "edit/declarations.hpp"
#include "edit/features.hpp"
#include "ir/images.hpp"
#include "ir/preamble.hpp"
#include "ir/writer.hpp"
#include "passes/module/capability_uses.hpp"

namespace spur::passes {
namespace {

using namespace ir;
using enum Capability;

// The grammar, with the rules below, tells all that needs these.
constexpr Capability kTrimmable[] = {ComputeDerivativeGroupLinearKHR,
                                     ComputeDerivativeGroupQuadsKHR,
                                     DemoteToHelperInvocation,
                                     DerivativeControl,
                                     DrawParameters,
                                     Float16,
                                     Float64,
                                     FragmentShaderPixelInterlockEXT,
                                     FragmentShaderSampleInterlockEXT,
                                     FragmentShaderShadingRateInterlockEXT,
                                     Geometry,
                                     GroupNonUniform,
                                     GroupNonUniformArithmetic,
                                     GroupNonUniformClustered,
                                     GroupNonUniformPartitionedNV,
                                     GroupNonUniformVote,
                                     Groups,
                                     Image1D,
                                     ImageBuffer,
                                     ImageMSArray,
                                     ImageQuery,
                                     Int8,
                                     Int16,
                                     Int64,
                                     InterpolationFunction,
                                     MinLod,
                                     PhysicalStorageBufferAddresses,
                                     QuadControlKHR,
                                     RayQueryKHR,
                                     RayTracingKHR,
                                     RayTraversalPrimitiveCullingKHR,
                                     Sampled1D,
                                     SampledBuffer,
                                     ShaderClockKHR,
                                     StorageBuffer16BitAccess,
                                     StorageImageReadWithoutFormat,
                                     StorageImageWriteWithoutFormat,
                                     StorageInputOutput16,
                                     StoragePushConstant16,
                                     UniformAndStorageBuffer16BitAccess,
                                     VariablePointers,
                                     VariablePointersStorageBuffer,
                                     VulkanMemoryModelDeviceScope};

bool is_trimmable(Capability capability) {
  return std::ranges::find(kTrimmable, capability) != std::end(kTrimmable);
}

const grammar::Entry& entry_of(Capability capability) {
  return *grammar::family(OperandKind::Capability).find(raw(capability));
}

class Trimmer {
 public:
  explicit Trimmer(Module& module) : module_(module), holds_16_bits_(module) {}

  bool run() {
    note_grammar();
    for (const Type type : module_.section<Type>(Section::Globals)) note_type(type);
    for_each_record(module_, [&](Inst inst) { note_image_access(inst); });
    if (module_.features.has(VariablePointersStorageBuffer) && uses_variable_pointers(module_)) {
      needed_.insert(VariablePointers);
      needed_.insert(VariablePointersStorageBuffer);
    }
    if (module_.features.has(RayTraversalPrimitiveCullingKHR) && may_skip_primitives(module_))
      needed_.insert(RayTraversalPrimitiveCullingKHR);

    Vec<Capability> removed;
    CapabilitySet removed_set;
    for (const Inst declaration : module_.section(Section::Capabilities)) {
      if (!declaration.is(Op::Capability)) continue;
      const auto capability = CapabilityDeclaration(declaration).capability();
      if (stays(capability)) continue;
      removed.push_back(capability);
      removed_set.insert(capability);
    }
    remove_capabilities(module_, removed_set);
    for (const Capability capability : removed) keep_implied(capability);
    return trim_extensions() || !removed.empty();
  }

 private:
  bool stays(Capability capability) const {
    // To be declared on its own, what it implies may need an extension that the module lacks, or
    // another environment than OpenCL.
    const auto depends_on_it = [&](Capability implied) {
      if (implied == Shader) return module_.features.has(Kernel);
      return stays(implied) && !is_available(entry_of(implied));
    };
    return needed_.contains(capability) || !is_trimmable(capability) ||
           std::ranges::any_of(entry_of(capability).capabilities(), depends_on_it);
  }

  bool is_core(const grammar::Entry& entry) const {
    return entry.first_minor != grammar::kNoVersion &&
           module_.features.is_at_least(entry.first_minor);
  }

  bool is_available(const grammar::Entry& entry) const {
    const auto is_declared = [&](Extension extension) { return module_.features.has(extension); };
    return is_core(entry) || std::ranges::any_of(entry.extensions(), is_declared);
  }

  // Which of several enabling capabilities applies may depend on the stage, so all are kept.
  void note(const grammar::Entry* entry) {
    if (!entry) return;
    for (const Capability capability : entry->capabilities()) needed_.insert(capability);
    // An extension that lists something of SPIR-V 1.0 is what allows it in Vulkan.
    if (entry->first_minor != 0 && is_core(*entry)) return;
    for (const Extension extension : entry->extensions()) needed_extensions_.insert(extension);
  }

  // A subgroup reduction has a capability for each kind of operation, and any of them enables it.
  bool operation_enables(uint32_t operation, const grammar::Entry& opcode) const {
    const std::span<const Capability> options = opcode.capabilities();
    const auto serves_both = [&](Capability capability) {
      return module_.features.has(capability) && std::ranges::count(options, capability) != 0;
    };
    return opcode.op_class == OpClass::NonUniform && options.size() > 1 &&
           std::ranges::any_of(
               grammar::family(OperandKind::GroupOperation).find(operation)->capabilities(),
               serves_both);
  }

  // Only the encoded form tells which kind each operand has.
  void note_grammar() {
    const std::vector<uint32_t> words = write(module_, UINT32_MAX);
    const binary::View view(words);
    for (const binary::InstView& inst : view.instructions()) {
      if (inst.op() == Op::Capability) continue;
      const grammar::Entry* entry = grammar::find(inst.op());
      const OperandKind* kinds = view.kinds(inst);
      bool is_decided_by_operation = false;
      for (uint32_t i = inst.first_operand(); i < inst.word_count(); ++i) {
        if (inst.op() != Op::ReadClockKHR) note_operand(view, kinds[i], inst.word(i));
        is_decided_by_operation |=
            kinds[i] == OperandKind::GroupOperation && operation_enables(inst.word(i), *entry);
      }
      if (!is_decided_by_operation) note(entry);
      if (inst.op() == Op::ExtInst && grammar::family(inst.ext_set()))
        note(grammar::family(inst.ext_set())->find(inst.word(4)));
      // Only the text of its extension says so.
      if (inst.ext_set() == ExtSet::AmdExplicitVertex) needed_.insert(InterpolationFunction);
      if (inst.op() == Op::ExtInstImport) {
        if (const auto extension = grammar::find_extension(inst.string(2)))
          needed_extensions_.insert(*extension);
      }
    }
  }

  void note_scope(const binary::InstView& value) {
    const auto may_be = [&](Scope scope) {
      return value.op() != Op::Constant || value.word(3) == raw(scope);
    };
    if (may_be(Scope::Device)) needed_.insert(VulkanMemoryModelDeviceScope);
    if (may_be(Scope::ShaderCallKHR)) needed_.insert(RayTracingKHR);
    if (may_be(Scope::Subgroup)) needed_.insert(GroupNonUniform);  // Vulkan asks for it.
  }

  void note_operand(const binary::View& view, OperandKind kind, uint32_t word) {
    if (kind == OperandKind::IdScope) note_scope(*view.definition(word));
    if (is_id(kind)) return;
    const grammar::Family& family = grammar::family(kind);
    if (family.category == grammar::Category::ValueEnum) note(family.find(word));
    if (family.category != grammar::Category::BitEnum) return;
    for (; word != 0; word &= word - 1) note(family.find(word & (0 - word)));
  }

  void note_type(Type type) {
    if (type.width() == 64) needed_.insert(type.is_int() ? Int64 : Float64);
    if (type.width() == 8 && type.is_int()) note_narrow_type(type, Int8);
    if (type.width() == 16) {
      note_narrow_type(type, type.is_int() ? Int16 : Float16);
      holds_16_bits_.insert(type);
      // Then a storage capability is what allows the type at all, or accesses name no type.
      if (type.has(Trait::StorageOnly) || module_.may_contain(Op::TypeUntypedPointerKHR)) {
        for (const StorageClass storage :
             {StorageClass::Input, StorageClass::PushConstant, StorageClass::Uniform})
          note_16_bit_storage(storage);
      }
    } else if (type.is(Op::TypeImage)) {
      if (ImageType(type).dim() == Dim::k1D) needed_.insert(Image1D);
      if (ImageType(type).dim() == Dim::Buffer) needed_.insert(ImageBuffer);
      constexpr uint32_t kArrayed = 3, kMultisampled = 4, kSampled = 5;
      if (type.word(kArrayed) == 1 && type.word(kMultisampled) == 1 && type.word(kSampled) != 1)
        needed_.insert(ImageMSArray);
    } else if (type.is_pointer()) {
      if (holds_16_bits_.contains(type.pointee())) note_16_bit_storage(type.storage());
    } else {
      type.for_each_id([&](Inst part) {
        if (holds_16_bits_.contains(part)) holds_16_bits_.insert(type);
      });
    }
  }

  // A valid module has at most two such types for each capability, which bounds the walks.
  void note_narrow_type(Type type, Capability arithmetic) {
    constexpr uint32_t kMaxWalks = 8;
    if (needed_.contains(arithmetic) || !module_.features.has(arithmetic)) return;
    if (++narrow_types_ > kMaxWalks || !is_only_stored(type)) needed_.insert(arithmetic);
  }

  void note_16_bit_storage(StorageClass storage) {
    switch (storage) {
      case StorageClass::Function:
      case StorageClass::Private: break;
      case StorageClass::Input:
      case StorageClass::Output: needed_.insert(StorageInputOutput16); break;
      case StorageClass::PushConstant: needed_.insert(StoragePushConstant16); break;
      case StorageClass::Uniform:
        needed_.insert(UniformAndStorageBuffer16BitAccess);
        [[fallthrough]];
      default: needed_.insert(StorageBuffer16BitAccess);
    }
  }

  void note_image_access(Inst inst) {
    constexpr uint32_t kDim = 1, kFormat = 6;
    if (!inst.is(Op::ImageRead, Op::ImageSparseRead, Op::ImageWrite)) return;
    const Type image = ImageAccess(inst).image().type();
    if (!image.is(Op::TypeImage) || image.word(kFormat) != raw(ImageFormat::Unknown) ||
        image.word(kDim) == raw(Dim::SubpassData))
      return;
    needed_.insert(inst.is(Op::ImageWrite) ? StorageImageWriteWithoutFormat
                                           : StorageImageReadWithoutFormat);
  }

  void keep_implied(Capability removed) {
    for (const Capability implied : entry_of(removed).capabilities()) {
      if (stays(implied)) {
        require(module_, implied);
      } else {
        keep_implied(implied);
      }
    }
  }

  bool trim_extensions() {
    for (const grammar::Entry& entry : grammar::family(OperandKind::Capability).entries()) {
      if (module_.features.has(static_cast<Capability>(entry.value))) note(&entry);
    }
    bool changed = false;
    for (const Capability capability : kTrimmable) {
      for (const Extension extension : entry_of(capability).extensions()) {
        if (!needed_extensions_.contains(extension))
          changed |= remove_extension(module_, extension);
      }
    }
    return changed;
  }

  Module& module_;
  CapabilitySet needed_;
  ExtensionSet needed_extensions_;
  InstSet holds_16_bits_;
  uint32_t narrow_types_ = 0;
};

}  // namespace

bool trim_capabilities(Module& module) {
  const auto is_declared = [&](Capability capability) { return module.features.has(capability); };
  return std::ranges::any_of(kTrimmable, is_declared) && Trimmer(module).run();
}

}  // namespace spur::passes
