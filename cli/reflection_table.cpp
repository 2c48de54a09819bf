#include "reflection_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "inspect/printable.hpp"

namespace spur::cli {
namespace {

using inspect::printable;
using Resource = Reflection::Resource;
using Row = std::vector<std::string>;

// The first row is the heading, and without another there is no table.
std::string aligned(const std::vector<Row>& rows) {
  // A longer cell shifts only its own row.
  constexpr size_t kWidest = 40;
  if (rows.size() == 1) return "";
  std::vector<size_t> widths(rows[0].size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::clamp(row[i].size(), widths[i], kWidest);
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      text += fmt::format("  {:{}}", printable(row[i]), widths[i]);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

template <typename Number>
std::string text_of(std::optional<Number> number) {
  return number ? std::to_string(*number) : "";
}

std::string text_of(Reflection::Access access) {
  return access.writes ? (access.reads ? "read, write" : "write") : access.reads ? "read" : "size";
}

std::string text_of(const Reflection::TypeUse& type) {
  std::string text = type.name + (type.is_pointer ? "*" : "");
  for (const Reflection::Dimension& dimension : type.dimensions)
    text += dimension.length != 0 ? fmt::format("[{}]", dimension.length) : "[]";
  return text;
}

std::string joined(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + word;
  return text;
}

std::string place_of(const Resource& resource, const Reflection::Use* use) {
  if (resource.binding)
    return fmt::format("set {} binding {}", resource.set.value_or(0), *resource.binding);
  if (!resource.location) return "";
  std::string text = fmt::format("location {}", *resource.location);
  if (use && use->locations > 1)
    text += fmt::format("-{}", uint64_t{*resource.location} + use->locations - 1);
  return resource.component ? fmt::format("{} component {}", text, *resource.component) : text;
}

std::string heading_of(const Reflection::EntryPoint& entry_point) {
  std::string text = fmt::format("{} {}", entry_point.stage, printable(entry_point.name));
  for (size_t axis = 0; entry_point.workgroup && axis < 3; ++axis) {
    const auto [size, spec_id] = (*entry_point.workgroup)[axis];
    text += fmt::format("{}{}", axis == 0 ? ", workgroup " : " x ", size);
    if (spec_id) text += fmt::format(" (SpecId {})", *spec_id);
  }
  return text + '\n';
}

class Table {
 public:
  explicit Table(const Reflection& reflection) : reflection_(reflection) {}

  std::string write(std::string_view name) {
    for (const Reflection::EntryPoint& each : reflection_.entry_points) {
      if (name.empty() || each.name == name) add_entry_point(each);
    }
    if (reflection_.entry_points.empty()) add_library();
    // The list grows as it is read.
    for (size_t i = 0; i < shown_types_.size(); ++i)
      add_type(reflection_.types.at(shown_types_[i]));
    std::vector<Row> rows = {{"SpecId", "Type", "Default", "Name"}};
    for (const Reflection::Constant& each : reflection_.specialization_constants)
      rows.push_back({std::to_string(each.spec_id), each.type, each.default_value, each.name});
    if (rows.size() > 1) add("specialization constants\n" + aligned(rows));
    return text_;
  }

 private:
  void add(const std::string& paragraph) { text_ += (text_.empty() ? "" : "\n") + paragraph; }

  void show_later(const Reflection::TypeUse& type) {
    if (reflection_.types.contains(type.id) && known_types_.insert(type.id).second)
      shown_types_.push_back(type.id);
  }

  // A resource that is not used maps to null.
  void add_resources(const std::string& heading,
                     const std::map<size_t, const Reflection::Use*>& uses) {
    std::vector<std::pair<const Resource*, const Reflection::Use*>> sorted;
    for (const auto& [index, use] : uses) sorted.emplace_back(&reflection_.resources[index], use);
    std::ranges::stable_sort(sorted, {}, [](const auto& it) {
      return std::tuple(it.first->set, it.first->binding, it.first->kind, it.first->location);
    });
    std::vector<Row> rows = {{"Kind", "Place", "Access", "Bytes", "Type", "Name"}};
    for (const auto& [resource, use] : sorted) {
      rows.push_back(
          {std::string(kind_of(*resource)), place_of(*resource, use),
           use ? text_of(use->access) : "unused", text_of(resource->block_size),
           text_of(resource->type) + (resource->format.empty() ? "" : " ") + resource->format,
           resource->name});
      show_later(resource->type);
    }
    add(heading + aligned(rows));
  }

  void add_entry_point(const Reflection::EntryPoint& entry_point) {
    std::map<size_t, const Reflection::Use*> uses;
    for (const size_t index : reflection_.common_resources) uses[index] = nullptr;
    for (const size_t index : entry_point.listed) uses[index] = nullptr;
    for (const Reflection::Use& use : entry_point.uses) uses[use.resource] = &use;
    add_resources(heading_of(entry_point), uses);
  }

  void add_library() {
    std::map<size_t, const Reflection::Use*> uses;
    for (size_t index = 0; index < reflection_.resources.size(); ++index) uses[index] = nullptr;
    add_resources("no entry point\n", uses);
  }

  void add_type(const Reflection::Type& type) {
    if (type.indirect) show_later(*type.indirect);
    std::vector<Row> rows = {{"Offset", "Bytes", "Type", "Name", "Layout"}};
    for (const Reflection::Member& member : type.members) {
      Row layout;
      if (member.location) layout.push_back(fmt::format("location={}", *member.location));
      if (member.array_stride)
        layout.push_back(fmt::format("array_stride={}", *member.array_stride));
      if (member.matrix_stride)
        layout.push_back(fmt::format("matrix_stride={}", *member.matrix_stride));
      if (member.is_row_major) layout.emplace_back("row_major");
      rows.push_back({text_of(member.offset), member.offset ? std::to_string(member.size) : "",
                      text_of(member.type), member.name, joined(layout)});
      show_later(member.type);
    }
    if (rows.size() > 1) add(fmt::format("struct {}\n{}", printable(type.name), aligned(rows)));
  }

  const Reflection& reflection_;
  std::string text_;
  std::vector<uint32_t> shown_types_;
  std::set<uint32_t> known_types_;
};

}  // namespace

std::string to_table(const Reflection& reflection, std::string_view entry_point) {
  return Table(reflection).write(entry_point);
}

std::string to_table(const MergedLayout& layout) {
  std::vector<Row> rows = {
      {"Set", "Binding", "Kind", "Count", "Bytes", "Stages", "Access", "Name"}};
  for (const MergedLayout::Binding& each : layout.bindings)
    rows.push_back({std::to_string(each.set), std::to_string(each.binding),
                    std::string(name_of(each.type)),
                    each.count != 0 ? std::to_string(each.count) : "any", text_of(each.block_size),
                    joined(each.stages), text_of(each.access), each.name});
  std::string text = rows.size() > 1 ? "bindings\n" + aligned(rows) : "no bindings\n";
  rows = {{"Offset", "Bytes", "Stages"}};
  for (const MergedLayout::PushConstantRange& each : layout.push_constants)
    rows.push_back({std::to_string(each.offset), std::to_string(each.size), joined(each.stages)});
  return rows.size() > 1 ? text + "\npush constants\n" + aligned(rows) : text;
}

}  // namespace spur::cli
