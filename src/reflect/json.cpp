#include <algorithm>
#include <set>

#include "reflect/json_writer.hpp"
#include "spur/reflect.hpp"
#include "support/bits.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

using reflection::JsonWriter;
using EntryPoint = Reflection::EntryPoint;
using Resource = Reflection::Resource;
using Kind = Resource::Kind;

// In the order of Kind.
constexpr std::string_view kSections[] = {
    "subpass_inputs", "inputs",          "outputs",
    "textures",       "separate_images", "separate_samplers",
    "images",         "ssbos",           "ubos",
    "push_constants", "counters",        "acceleration_structures",
    "tensors"};
// SPIRV-Cross sorts entry points by these, and then by name.
constexpr std::string_view kStages[] = {"vert",  "tesc",   "tese",  "geom", "frag",
                                        "comp",  "kernel", "rgen",  "rint", "rahit",
                                        "rchit", "rmiss",  "rcall", "task", "mesh"};

void write_access(JsonWriter& json, Reflection::Access access) {
  json.key("reads").value(access.reads);
  json.key("writes").value(access.writes);
}

class Document {
 public:
  explicit Document(const Reflection& reflection) : reflection_(reflection) {}

  std::string write(const std::set<size_t>& declared) {
    json_.object([&] {
      section("entryPoints", sorted_entry_points(), [&](const EntryPoint* it) { write(*it); });
      if (!reflection_.types.empty()) json_.key("types").object([&] { write_types(); });
      for (uint32_t kind = 0; kind < std::size(kSections); ++kind) {
        std::vector<size_t> chosen;
        std::ranges::copy_if(declared, std::back_inserter(chosen), [&](size_t it) {
          return raw(reflection_.resources[it].kind) == kind;
        });
        section(kSections[kind], chosen, [&](size_t it) { write(reflection_.resources[it]); });
      }
      section("specialization_constants", reflection_.specialization_constants,
              [&](const Reflection::Constant& it) { write(it); });
      section("usage", sorted_entry_points(), [&](const EntryPoint* it) { write_usage(*it); });
    });
    return json_.finish();
  }

 private:
  template <typename Range, typename Fill>
  void section(std::string_view name, const Range& items, Fill&& fill) {
    if (!items.empty()) json_.key(name).objects(items, fill);
  }

  std::vector<const EntryPoint*> sorted_entry_points() const {
    std::vector<const EntryPoint*> sorted;
    for (const EntryPoint& each : reflection_.entry_points) sorted.push_back(&each);
    std::ranges::stable_sort(sorted, {}, [](const EntryPoint* it) {
      return std::pair(std::ranges::find(kStages, it->stage), std::string_view(it->name));
    });
    return sorted;
  }

  void write(const EntryPoint& entry_point) {
    json_.key("name").value(entry_point.name);
    json_.key("mode").value(entry_point.stage);
    if (!entry_point.workgroup) return;
    json_.key("workgroup_size").array(*entry_point.workgroup, [&](EntryPoint::Side side) {
      json_.value(side.spec_id.value_or(side.size));
    });
    json_.key("workgroup_size_is_spec_constant_id")
        .array(*entry_point.workgroup,
               [&](EntryPoint::Side side) { json_.value(side.spec_id.has_value()); });
  }

  void write_type_name(const Reflection::TypeUse& type) {
    json_.key("type").value(type.id != 0 ? fmt::format("_{}", type.id) : type.name);
  }

  void write_dimensions(const Reflection::TypeUse& type) {
    if (type.dimensions.empty()) return;
    const std::vector innermost_first(type.dimensions.rbegin(), type.dimensions.rend());
    json_.key("array").array(innermost_first, [&](Reflection::Dimension it) {
      json_.value(it.constant_id != 0 ? it.constant_id : it.length);
    });
    json_.key("array_size_is_literal").array(innermost_first, [&](Reflection::Dimension it) {
      json_.value(it.constant_id == 0);
    });
  }

  void write_types() {
    for (const auto& entry : reflection_.types)
      json_.key(fmt::format("_{}", entry.first)).object([&] { write(entry.second); });
  }

  void write(const Reflection::Type& type) {
    json_.key("name").value(type.name);
    if (!type.indirect)
      return json_.key("members").objects(type.members,
                                          [&](const Reflection::Member& it) { write(it); });
    write_type_name(*type.indirect);
    write_dimensions(*type.indirect);
    json_.optional("array_stride", type.array_stride);
    json_.flag("physical_pointer", type.indirect->is_pointer);
  }

  void write(const Reflection::Member& member) {
    json_.key("name").value(member.name);
    write_type_name(member.type);
    write_dimensions(member.type);
    json_.optional("location", member.location);
    json_.optional("offset", member.offset);
    json_.optional("array_stride", member.array_stride);
    json_.optional("matrix_stride", member.matrix_stride);
    json_.flag("row_major", member.is_row_major);
    json_.flag("physical_pointer", member.type.is_pointer);
  }

  void write(const Resource& resource) {
    write_type_name(resource.type);
    json_.key("name").value(resource.name);
    json_.flag("writeonly", resource.is_write_only);
    json_.flag("readonly", resource.is_read_only);
    json_.flag("restrict", resource.is_restrict);
    json_.flag("coherent", resource.is_coherent);
    json_.flag("volatile", resource.is_volatile);
    write_dimensions(resource.type);
    if (resource.kind != Kind::PushConstants) json_.optional("block_size", resource.block_size);
    json_.flag("push_constant", resource.kind == Kind::PushConstants);
    json_.optional("location", resource.location);
    json_.optional("set", resource.set);
    json_.optional("binding", resource.binding);
    json_.optional("input_attachment_index", resource.input_attachment_index);
    json_.optional("offset", resource.offset);
    json_.optional("index", resource.index);
    if (!resource.format.empty()) json_.key("format").value(resource.format);
  }

  void write(const Reflection::Constant& constant) {
    json_.key("name").value(constant.name);
    json_.key("id").value(constant.spec_id);
    json_.key("type").value(constant.type);
    json_.key("variable_id").value(constant.id);
    const std::string& value = constant.default_value;
    if (value.empty()) return;
    // JSON has no number for these.
    const bool is_special = value.ends_with("inf") || value.ends_with("nan");
    is_special ? json_.key("default_value").value(value)
               : json_.key("default_value").literal(value);
  }

  void write_usage(const EntryPoint& entry_point) {
    json_.key("name").value(entry_point.name);
    json_.key("mode").value(entry_point.stage);
    json_.key("resources").objects(entry_point.uses, [&](const Reflection::Use& it) { write(it); });
  }

  void write(const Reflection::Use& use) {
    const Resource& resource = reflection_.resources[use.resource];
    json_.key("name").value(resource.name);
    json_.key("kind").value(kind_of(resource));
    write_type_name(resource.type);
    json_.optional("set", resource.set);
    json_.optional("binding", resource.binding);
    if (resource.descriptor_type) json_.key("count").value(resource.descriptor_count);
    json_.optional("block_size", resource.block_size);
    json_.optional("location", resource.location);
    json_.optional("component", resource.component);
    if (use.locations != 0) json_.key("locations").value(use.locations);
    write_access(json_, use.access);
  }

  const Reflection& reflection_;
  JsonWriter json_;
};

// In a library, all.
std::set<size_t> declared_by(const Reflection& reflection, std::string_view name) {
  std::set<size_t> declared(reflection.common_resources.begin(), reflection.common_resources.end());
  std::string names;
  for (const EntryPoint& each : reflection.entry_points) {
    if (name.empty() || each.name == name) {
      declared.insert(each.listed.begin(), each.listed.end());
      return declared;
    }
    names += fmt::format("{} '{}'", names.empty() ? "; it has" : ",", each.name);
  }
  if (!name.empty())
    fail(ErrorKind::InvalidArgument, "the module has no entry point '{}'{}", name, names);
  for (size_t i = 0; i < reflection.resources.size(); ++i) declared.insert(i);
  return declared;
}

}  // namespace

Result<std::string> to_json(const Reflection& reflection, std::string_view entry_point) {
  return catch_failures(
      [&] { return Document(reflection).write(declared_by(reflection, entry_point)); });
}

std::string to_json(const MergedLayout& layout) {
  JsonWriter json;
  const auto write_texts = [&](std::string_view name, const std::vector<std::string>& texts) {
    json.key(name).array(texts, [&](const std::string& it) { json.value(it); });
  };
  json.object([&] {
    json.key("bindings").objects(layout.bindings, [&](const MergedLayout::Binding& binding) {
      json.key("set").value(binding.set);
      json.key("binding").value(binding.binding);
      json.key("name").value(binding.name);
      json.key("kind").value(name_of(binding.type));
      json.key("count").value(binding.count);
      json.optional("block_size", binding.block_size);
      write_texts("stages", binding.stages);
      write_access(json, binding.access);
    });
    json.key("push_constants")
        .objects(layout.push_constants, [&](const MergedLayout::PushConstantRange& range) {
          json.key("offset").value(range.offset);
          json.key("size").value(range.size);
          write_texts("stages", range.stages);
        });
    write_texts("conflicts", layout.conflicts);
  });
  return json.finish();
}

}  // namespace spur
