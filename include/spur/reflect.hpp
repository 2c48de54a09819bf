// What a module takes from its host: entry points, resources, their layouts, and specialization
// constants. Any number of threads may call these at once.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spur/diagnostic.hpp"
#include "spur/export.hpp"

namespace spur {

// The values are those of VkDescriptorType.
enum class DescriptorType : uint32_t {
  Sampler = 0,
  CombinedImageSampler = 1,
  SampledImage = 2,
  StorageImage = 3,
  UniformTexelBuffer = 4,
  StorageTexelBuffer = 5,
  UniformBuffer = 6,
  StorageBuffer = 7,
  InputAttachment = 10,
  AccelerationStructure = 1000150000,
  Tensor = 1000460000,
};

// As in "uniform_buffer".
SPUR_API std::string_view name_of(DescriptorType type);

// What has no name in the module is named by its id, as in "_12". Sizes are in bytes, with the
// defaults of specialization constants.
struct Reflection {
  // What the code of an entry point may do to a resource, whatever its qualifiers allow. Asking for
  // a size does neither.
  struct Access {
    bool reads = false;
    bool writes = false;
  };

  struct Dimension {
    uint64_t length = 0;       // 0 for a runtime array.
    uint32_t constant_id = 0;  // The id in the module of a specialization constant that gives it.
  };

  // The type of a member or a resource.
  struct TypeUse {
    // Without its arrays, as GLSL spells it: "vec3", "usampler2D", or the name of a struct.
    std::string name;
    std::vector<Dimension> dimensions;  // The outermost first.
    // The key in `types` of its struct, of what it points to, or of the elements of an array of
    // pointers; or else 0.
    uint32_t id = 0;
    bool is_pointer = false;  // To PhysicalStorageBuffer memory.
  };

  struct Member {
    std::string name;
    TypeUse type;
    std::optional<uint32_t> offset;
    uint64_t size = 0;  // A runtime array has none.
    std::optional<uint32_t> array_stride;
    std::optional<uint32_t> matrix_stride;
    bool is_row_major = false;
    std::optional<uint32_t> location;
  };

  // A struct, or something else that a pointer leads to.
  struct Type {
    std::string name;
    std::vector<Member> members;
    // For a pointer or an array: itself, with the id of its pointee or its elements.
    std::optional<TypeUse> indirect;
    std::optional<uint32_t> array_stride;
  };

  // A global variable that the host or another stage provides. Built-ins are left out.
  struct Resource {
    enum class Kind : uint8_t {
      SubpassInput,
      Input,
      Output,
      CombinedImageSampler,
      SampledImage,
      Sampler,
      StorageImage,
      StorageBuffer,
      UniformBuffer,
      PushConstants,
      AtomicCounter,
      AccelerationStructure,
      Tensor,
      ShaderRecord,
    };

    Kind kind = Kind::Input;
    // As the host knows it: a block, other than of push constants or an HLSL storage buffer, has
    // the name of its type.
    std::string name;
    TypeUse type;

    std::optional<DescriptorType> descriptor_type;
    uint64_t descriptor_count = 1;  // 0 if it is unbounded.
    std::optional<uint32_t> set;
    std::optional<uint32_t> binding;
    std::optional<uint32_t> input_attachment_index;
    std::optional<uint64_t> block_size;  // Of a buffer or of push constants.
    std::string format;                  // Of a storage image that has one, as in "rgba8".

    std::optional<uint32_t> location;
    std::optional<uint32_t> component;
    std::optional<uint32_t> index;   // Of dual-source blending.
    std::optional<uint32_t> offset;  // Of transform feedback or an atomic counter.

    bool is_read_only = false;
    bool is_write_only = false;
    bool is_restrict = false;
    bool is_coherent = false;
    bool is_volatile = false;
  };

  struct Use {
    size_t resource = 0;  // In `resources`.
    Access access;
    uint32_t locations = 0;  // How many an input or an output takes in this stage.
  };

  struct EntryPoint {
    struct Side {
      uint32_t size = 1;
      std::optional<uint32_t> spec_id;
    };

    std::string name;
    std::string stage;  // As in "vert", "comp", "mesh" or "rgen".
    std::optional<std::array<Side, 3>> workgroup;
    // The resources that it lists. Before SPIR-V 1.4, those are only its inputs and outputs.
    std::vector<size_t> listed;
    // Those that it, or a function that it calls, names.
    std::vector<Use> uses;
  };

  struct Constant {
    std::string name;  // Empty if it has none.
    uint32_t spec_id = 0;
    uint32_t id = 0;  // In the module.
    std::string type;
    std::string default_value;  // As in "true", "-3" or "0.5"; "inf" and "nan" too.
  };

  // These lists are in the order of the module.
  std::vector<EntryPoint> entry_points;
  std::vector<Resource> resources;
  std::vector<Constant> specialization_constants;
  std::map<uint32_t, Type> types;
  // The resources that belong to every entry point, since the module is older than SPIR-V 1.4.
  std::vector<size_t> common_resources;
};

// The name of its descriptor type; or else "input", "output", "push_constants", "atomic_counter" or
// "shader_record".
SPUR_API std::string_view kind_of(const Reflection::Resource& resource);

// The module need not be valid, but its declarations must make sense.
SPUR_API Result<Reflection> reflect(std::span<const uint32_t> module);

// In the schema of `spirv-cross --reflect`, with the resources that `entry_point` declares, and one
// more key, "usage", for all entry points. The default is the first entry point.
SPUR_API Result<std::string> to_json(const Reflection& reflection,
                                     std::string_view entry_point = {});

// What the layout of a pipeline must have for all the entry points of its modules.
struct MergedLayout {
  struct Binding {
    uint32_t set = 0;
    uint32_t binding = 0;
    std::string name;  // That of its first user.
    DescriptorType type = DescriptorType::Sampler;
    uint64_t count = 1;                  // The largest; 0 if it is unbounded.
    std::optional<uint64_t> block_size;  // The largest.
    std::vector<std::string> stages;
    Reflection::Access access;
  };

  struct PushConstantRange {
    uint32_t offset = 0;
    uint32_t size = 0;
    std::vector<std::string> stages;
  };

  std::vector<Binding> bindings;                  // Those that are used, by set and binding.
  std::vector<PushConstantRange> push_constants;  // No stage is in two.
  // For each binding at most one: two declarations that no resource can satisfy together.
  std::vector<std::string> conflicts;
};

struct NamedReflection {
  const Reflection& reflection;
  std::string_view name;  // For the conflicts.
};

SPUR_API Result<MergedLayout> merge_layouts(std::span<const NamedReflection> modules);
SPUR_API std::string to_json(const MergedLayout& layout);

}  // namespace spur
