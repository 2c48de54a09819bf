// The names and decorations of a decoded module, by target, with groups applied.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "binary/view.hpp"

namespace spur::execute {

class Annotations {
 public:
  static constexpr uint32_t kWhole = UINT32_MAX;

  explicit Annotations(const binary::View& view);

  // The decoration's first argument, or 0 if it has none.
  std::optional<uint32_t> find(uint32_t target, Decoration kind, uint32_t member = kWhole) const;
  bool has(uint32_t target, Decoration kind, uint32_t member = kWhole) const {
    return find(target, kind, member).has_value();
  }
  bool is_passed_by_value(uint32_t parameter) const;
  // Empty if it has none.
  std::string_view name_of(uint32_t target) const;
  // Empty unless the function or variable is exported.
  std::string_view export_name_of(uint32_t target) const;

 private:
  struct Entry {
    Decoration kind;
    uint32_t value;
  };

  static uint64_t key(uint32_t target, uint32_t member) { return uint64_t{member} << 32 | target; }
  void add(uint32_t target, uint32_t member, std::span<const uint32_t> words);
  void apply_group(uint32_t group, uint32_t target, uint32_t member);

  std::unordered_map<uint64_t, std::vector<Entry>> decorations_;
  std::unordered_map<uint32_t, std::string_view> names_;
  std::unordered_map<uint32_t, std::string_view> exports_;
};

}  // namespace spur::execute
