#include "reflect/resources.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "reflect/glsl_names.hpp"

namespace spur::reflection {
namespace {

using Resource = Reflection::Resource;
using Kind = Resource::Kind;

std::optional<Kind> kind_of_handle(const InstView& type) {
  switch (type.op()) {
    case Op::TypeImage:
      if (type.word(3) == raw(Dim::SubpassData)) return Kind::SubpassInput;
      return type.word(7) == 2 ? Kind::StorageImage : Kind::SampledImage;
    case Op::TypeSampler: return Kind::Sampler;
    case Op::TypeSampledImage: return Kind::CombinedImageSampler;
    case Op::TypeAccelerationStructureKHR: return Kind::AccelerationStructure;
    case Op::TypeTensorARM: return Kind::Tensor;
    default: return std::nullopt;
  }
}

std::optional<DescriptorType> descriptor_type_of(Kind kind, bool is_texel_buffer) {
  using enum DescriptorType;
  switch (kind) {
    case Kind::SubpassInput: return InputAttachment;
    case Kind::CombinedImageSampler:
      return is_texel_buffer ? UniformTexelBuffer : CombinedImageSampler;
    case Kind::SampledImage: return is_texel_buffer ? UniformTexelBuffer : SampledImage;
    case Kind::Sampler: return Sampler;
    case Kind::StorageImage: return is_texel_buffer ? StorageTexelBuffer : StorageImage;
    case Kind::StorageBuffer: return StorageBuffer;
    case Kind::UniformBuffer: return UniformBuffer;
    case Kind::AccelerationStructure: return AccelerationStructure;
    case Kind::Tensor: return Tensor;
    default: return std::nullopt;
  }
}

class Finder {
 public:
  Finder(const ModuleIndex& module, const Types& types) : module_(module), types_(types) {}

  std::vector<FoundResource> run() {
    std::vector<FoundResource> found;
    for (const InstView& inst : module_.view().instructions()) {
      if (inst.op() == Op::Function) break;
      if (inst.op() == Op::Source) language_ = static_cast<SourceLanguage>(inst.word(1));
      const InstView* type = contents_of(inst);
      if (const std::optional<Kind> kind =
              type ? kind_of(inst, types_.without_arrays(*type)) : std::nullopt)
        found.push_back({&inst, type, {*kind}});
    }
    names_buffers_by_variable_ = names_buffers_by_variable(found);
    for (FoundResource& each : found) describe(each);
    return found;
  }

 private:
  // Null unless it is a variable with a type.
  const InstView* contents_of(const InstView& inst) const {
    if (inst.op() == Op::UntypedVariableKHR && inst.word_count() > 4)
      return &module_.operand(inst, 4);
    if (inst.op() != Op::Variable || module_.operand(inst, 1).op() != Op::TypePointer)
      return nullptr;
    return &module_.operand(module_.operand(inst, 1), 3);
  }

  uint32_t members_with(const InstView& type, Decoration kind) const {
    if (type.op() != Op::TypeStruct) return 0;
    const auto [count, is_new] = member_counts_.try_emplace({type.result_id(), kind});
    for (uint32_t member = 0; is_new && member + 2 < type.word_count(); ++member)
      count->second += module_.has(type.result_id(), kind, member) ? 1 : 0;
    return count->second;
  }

  std::optional<Kind> kind_of(const InstView& variable, const InstView& inner) const {
    if (module_.has(variable.result_id(), Decoration::BuiltIn) ||
        members_with(inner, Decoration::BuiltIn) != 0)
      return std::nullopt;
    switch (static_cast<StorageClass>(variable.word(3))) {
      case StorageClass::Input: return Kind::Input;
      case StorageClass::Output: return Kind::Output;
      case StorageClass::Uniform:
        if (module_.has(inner.result_id(), Decoration::Block)) return Kind::UniformBuffer;
        if (module_.has(inner.result_id(), Decoration::BufferBlock)) return Kind::StorageBuffer;
        return std::nullopt;
      case StorageClass::StorageBuffer: return Kind::StorageBuffer;
      case StorageClass::PushConstant: return Kind::PushConstants;
      case StorageClass::AtomicCounter: return Kind::AtomicCounter;
      case StorageClass::ShaderRecordBufferKHR: return Kind::ShaderRecord;
      case StorageClass::UniformConstant: return kind_of_handle(inner);
      default: return std::nullopt;
    }
  }

  // In HLSL, storage buffers share their types. So they may in a language that is not known.
  bool names_buffers_by_variable(std::span<const FoundResource> found) const {
    if (one_of(language_, SourceLanguage::GLSL, SourceLanguage::ESSL)) return false;
    std::set<const InstView*> blocks;
    for (const FoundResource& each : found) {
      if (each.resource.kind == Kind::StorageBuffer &&
          !blocks.insert(&types_.without_arrays(*each.type)).second)
        return true;
    }
    return language_ == SourceLanguage::HLSL;
  }

  std::string name_of(Kind kind, uint32_t variable, uint32_t type) const {
    const bool is_named_by_block =
        kind == Kind::StorageBuffer
            ? !names_buffers_by_variable_
            : kind != Kind::PushConstants && module_.has(type, Decoration::Block);
    if (!is_named_by_block) return module_.label_of(variable);
    if (!module_.name_of(type).empty()) return module_.label_of(type);
    if (!module_.name_of(variable).empty()) return module_.label_of(variable);
    return fmt::format("_{}_{}", type, variable);
  }

  void describe(FoundResource& found) const {
    Resource& resource = found.resource;
    const uint32_t id = found.variable->result_id();
    const InstView& inner = types_.without_arrays(*found.type);
    resource.name = name_of(resource.kind, id, inner.result_id());
    resource.type = types_.describe(*found.type);
    resource.set = module_.find(id, Decoration::DescriptorSet);
    resource.binding = module_.find(id, Decoration::Binding);
    resource.input_attachment_index = module_.find(id, Decoration::InputAttachmentIndex);
    resource.location = module_.find(id, Decoration::Location);
    resource.component = module_.find(id, Decoration::Component);
    resource.index = module_.find(id, Decoration::Index);
    resource.offset = module_.find(id, Decoration::Offset);
    if (inner.op() == Op::TypeStruct && !one_of(resource.kind, Kind::Input, Kind::Output))
      resource.block_size = types_.declared_size(inner);
    describe_descriptor(resource, inner);

    // A storage buffer also has the qualifiers that all its members have.
    const auto has = [&](Decoration kind) {
      const uint32_t members = resource.kind == Kind::StorageBuffer ? members_with(inner, kind) : 0;
      return module_.has(id, kind) || (members != 0 && members + 2 == inner.word_count());
    };
    resource.is_read_only = has(Decoration::NonWritable);
    resource.is_write_only = has(Decoration::NonReadable);
    resource.is_restrict = has(Decoration::Restrict);
    resource.is_coherent = has(Decoration::Coherent);
    resource.is_volatile = has(Decoration::Volatile);
  }

  void describe_descriptor(Resource& resource, const InstView& inner) const {
    const InstView& image = inner.op() == Op::TypeSampledImage ? module_.operand(inner, 2) : inner;
    resource.descriptor_type = descriptor_type_of(
        resource.kind, image.op() == Op::TypeImage && image.word(3) == raw(Dim::Buffer));
    if (resource.kind == Kind::StorageImage)
      resource.format = glsl_name(static_cast<ImageFormat>(image.word(8)));
    for (const Reflection::Dimension& dimension : resource.type.dimensions)
      resource.descriptor_count = saturate(resource.descriptor_count * saturate(dimension.length));
  }

  const ModuleIndex& module_;
  const Types& types_;
  SourceLanguage language_ = SourceLanguage::Unknown;
  bool names_buffers_by_variable_ = false;
  // Many variables may be of one struct.
  mutable std::map<std::pair<uint32_t, Decoration>, uint32_t> member_counts_;
};

}  // namespace

std::vector<FoundResource> find_resources(const ModuleIndex& module, const Types& types) {
  return Finder(module, types).run();
}

bool is_writable(Kind kind) {
  return one_of(kind, Kind::Output, Kind::StorageImage, Kind::StorageBuffer, Kind::AtomicCounter,
                Kind::Tensor);
}

}  // namespace spur::reflection
