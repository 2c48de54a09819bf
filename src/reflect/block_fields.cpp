#include "reflect/block_fields.hpp"

#include <algorithm>

#include "support/failure.hpp"

namespace spur::reflection {
namespace {

// Structs that share their parts can make a small module stand for any number.
constexpr size_t kMostTextBytes = 1 << 24;

std::string layout_text(const Reflection::Member& member) {
  const bool is_struct = member.type.id != 0 && !member.type.is_pointer;
  std::string text = member.type.is_pointer ? "pointer" : is_struct ? "" : member.type.name;
  if (member.matrix_stride)
    text += fmt::format(" with {}s {} bytes apart", member.is_row_major ? "row" : "column",
                        *member.matrix_stride);
  if (!member.type.dimensions.empty())
    text += fmt::format(" every {} bytes", member.array_stride.value_or(0));
  return text;
}

}  // namespace

std::vector<Field> fields_of(const Reflection& module, const Reflection::Resource& block) {
  std::vector<Field> fields;
  size_t bytes = 0;
  for (std::vector<std::pair<uint32_t, Field>> open = {{block.type.id, {}}}; !open.empty();) {
    const auto [id, outer] = std::move(open.back());
    open.pop_back();
    const auto type = module.types.find(id);
    if (type == module.types.end()) continue;
    for (const Reflection::Member& member : type->second.members) {
      const bool is_unbounded = member.size == 0 && !member.type.dimensions.empty();
      Field field{outer.path + member.name, layout_text(member) + outer.type,
                  outer.offset + member.offset.value_or(0),
                  is_unbounded ? UINT32_MAX : member.size};
      if ((bytes += sizeof field + field.path.size() + field.type.size()) > kMostTextBytes)
        fail(ErrorKind::LimitExceeded, "'{}' has too many nested members to compare", block.name);
      const auto inner = module.types.find(member.type.id);
      if (inner == module.types.end() || member.type.is_pointer) {
        fields.push_back(std::move(field));
      } else if (inner->second.indirect) {
        field.type.insert(0, "pointer");
        fields.push_back(std::move(field));
      } else {
        field.path += '.';
        open.emplace_back(member.type.id, std::move(field));
      }
    }
  }
  std::ranges::stable_sort(fields, {}, &Field::offset);
  return fields;
}

std::optional<std::pair<Field, Field>> find_clash(std::span<const Field> first,
                                                  std::span<const Field> second) {
  while (!first.empty() && !second.empty()) {
    const Field& one = first.front();
    const Field& other = second.front();
    const uint64_t end = one.offset + one.size;
    const uint64_t other_end = other.offset + other.size;
    if (one.offset < other_end && other.offset < end &&
        (one.offset != other.offset || one.type != other.type))
      return std::pair(one, other);
    if (end <= other_end) first = first.subspan(1);
    if (other_end <= end) second = second.subspan(1);
  }
  return std::nullopt;
}

}  // namespace spur::reflection
