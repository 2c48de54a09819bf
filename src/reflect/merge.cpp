#include <algorithm>

#include "reflect/block_fields.hpp"
#include "support/bits.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

using namespace reflection;
using Resource = Reflection::Resource;

// One module's view of a binding, or of the push constants.
struct Declaration {
  const NamedReflection* module;
  const Resource* resource;
  std::vector<Field> fields;
};

void add_once(std::vector<std::string>& stages, const std::string& stage) {
  if (std::ranges::find(stages, stage) == stages.end()) stages.push_back(stage);
}

// An image and a sampler may be the two halves of one descriptor.
std::optional<DescriptorType> common_type(DescriptorType one, DescriptorType other) {
  using enum DescriptorType;
  const auto is_half = [](DescriptorType it) {
    return one_of(it, Sampler, SampledImage, CombinedImageSampler);
  };
  if (one == other) return one;
  return is_half(one) && is_half(other) ? std::optional(CombinedImageSampler) : std::nullopt;
}

// What an image view must be, whatever samples it: as in "u2DArray" for "usampler2DArray".
std::string view_of(const Resource& resource) {
  std::string name = resource.type.name;
  for (const std::string_view part : {"sampler", "texture", "image", "Shadow"}) {
    if (const size_t at = name.find(part); at != name.npos) name.erase(at, part.size());
  }
  return name;
}

std::string contrast(const Declaration& one, std::string_view what, const Declaration& other,
                     std::string_view other_what) {
  return fmt::format("'{}' in {} {}, but '{}' in {} {}", one.resource->name, one.module->name, what,
                     other.resource->name, other.module->name, other_what);
}

// Empty if one resource can be both.
std::string difference(const Declaration& one, const Declaration& other) {
  const Resource& first = *one.resource;
  const Resource& second = *other.resource;
  if (const auto clash = find_clash(one.fields, other.fields)) {
    const auto has = [](const Field& it) {
      return fmt::format("has '{}' at byte {} ({})", it.path, it.offset, it.type);
    };
    return contrast(one, has(clash->first), other, has(clash->second));
  }
  if (first.block_size || first.kind == Resource::Kind::Sampler ||
      second.kind == Resource::Kind::Sampler)
    return "";
  if (view_of(first) != view_of(second))
    return contrast(one, "is " + first.type.name, other, "is " + second.type.name);
  if (first.format != second.format && !first.format.empty() && !second.format.empty())
    return contrast(one, "is " + first.format, other, "is " + second.format);
  return "";
}

// A module may declare one binding in several ways on purpose. It is enough that one of them fits
// one of the other module's.
std::string difference(std::span<const Declaration> first, std::span<const Declaration> second) {
  constexpr size_t kMostWays = 64;
  for (const Declaration& one : first.first(std::min(first.size(), kMostWays))) {
    for (const Declaration& other : second) {
      if (difference(one, other).empty()) return "";
    }
  }
  return difference(first.front(), second.front());
}

class Merger {
 public:
  void add(const NamedReflection& module) {
    std::vector<bool> is_known(module.reflection.resources.size());
    for (const Reflection::EntryPoint& entry_point : module.reflection.entry_points) {
      for (const Reflection::Use& use : entry_point.uses) {
        const Resource& resource = module.reflection.resources[use.resource];
        Slot* slot = resource.kind == Resource::Kind::PushConstants ? &push_constants_
                     : resource.descriptor_type && resource.binding
                         ? &slots_[{resource.set.value_or(0), *resource.binding}]
                         : nullptr;
        if (!slot) continue;
        if (!is_known[use.resource])
          declare(*slot, {&module, &resource, fields_of(module.reflection, resource)});
        is_known[use.resource] = true;
        add_once(slot->merged.stages, entry_point.stage);
        slot->merged.access.reads |= use.access.reads;
        slot->merged.access.writes |= use.access.writes;
        if (slot == &push_constants_) widen_range(entry_point.stage, module.reflection, resource);
      }
    }
  }

  MergedLayout finish() {
    MergedLayout layout;
    for (const auto& [place, slot] : slots_) {
      layout.bindings.push_back(slot.merged);
      report(fmt::format("set {}, binding {}", place.first, place.second), slot, layout);
    }
    report("push constants", push_constants_, layout);
    std::map<Range, std::vector<std::string>> stages;
    for (const std::string& stage : push_constants_.merged.stages) {
      if (ranges_.contains(stage)) stages[ranges_[stage]].push_back(stage);
    }
    for (const auto& [range, users] : stages)
      layout.push_constants.push_back({range.first, range.second - range.first, users});
    return layout;
  }

 private:
  struct Slot {
    MergedLayout::Binding merged;
    std::vector<std::vector<Declaration>> by_module;
    std::string type_conflict;
  };
  using Range = std::pair<uint32_t, uint32_t>;

  static void declare(Slot& slot, Declaration declaration) {
    const Resource& resource = *declaration.resource;
    const DescriptorType type = resource.descriptor_type.value_or(DescriptorType::UniformBuffer);
    MergedLayout::Binding& merged = slot.merged;
    if (slot.by_module.empty())
      merged = {resource.set.value_or(0), resource.binding.value_or(0), resource.name, type};
    const std::optional<DescriptorType> common = common_type(merged.type, type);
    if (!common && slot.type_conflict.empty()) {
      const Declaration& first = slot.by_module[0][0];
      slot.type_conflict = contrast(first, fmt::format("is {}", kind_of(*first.resource)),
                                    declaration, fmt::format("is {}", kind_of(resource)));
    }
    merged.type = common.value_or(merged.type);
    const bool is_unbounded = merged.count == 0 || resource.descriptor_count == 0;
    merged.count = is_unbounded ? 0 : std::max(merged.count, resource.descriptor_count);
    merged.block_size = std::max(merged.block_size, resource.block_size);
    if (slot.by_module.empty() || slot.by_module.back()[0].module != declaration.module)
      slot.by_module.emplace_back();
    slot.by_module.back().push_back(std::move(declaration));
  }

  // Vulkan wants whole words.
  void widen_range(const std::string& stage, const Reflection& module, const Resource& block) {
    const auto type = module.types.find(block.type.id);
    if (type == module.types.end()) return;
    for (const Reflection::Member& member : type->second.members) {
      const uint32_t offset = member.offset.value_or(0);
      const Range own(offset / 4 * 4, saturate(offset + member.size + 3) / 4 * 4);
      Range& range = ranges_.try_emplace(stage, own).first->second;
      range = {std::min(range.first, own.first), std::max(range.second, own.second)};
    }
  }

  // Each module is held against the earliest ones, which in a pipeline are all.
  static void report(std::string_view place, const Slot& slot, MergedLayout& layout) {
    constexpr size_t kMostEarlier = 16;
    std::string conflict = slot.type_conflict;
    for (size_t later = 1; later < slot.by_module.size(); ++later) {
      for (size_t earlier = 0; earlier < std::min(later, kMostEarlier) && conflict.empty();
           ++earlier)
        conflict = difference(slot.by_module[earlier], slot.by_module[later]);
    }
    if (!conflict.empty()) layout.conflicts.push_back(fmt::format("{}: {}", place, conflict));
  }

  std::map<std::pair<uint32_t, uint32_t>, Slot> slots_;
  Slot push_constants_;
  std::map<std::string, Range> ranges_;  // By stage.
};

}  // namespace

Result<MergedLayout> merge_layouts(std::span<const NamedReflection> modules) {
  return catch_failures([&] {
    Merger merger;
    for (const NamedReflection& module : modules) merger.add(module);
    return merger.finish();
  });
}

}  // namespace spur
