// Looks things up in a module that need not be valid.
#pragma once

#include "execute/annotations.hpp"

namespace spur::reflection {

using binary::InstView;

class ModuleIndex : public execute::Annotations {
 public:
  explicit ModuleIndex(const binary::View& view);

  const binary::View& view() const { return view_; }
  // What word `index` of `user` names. Throws a Failure unless that comes before it, or is a
  // pointer type, so following the parts of a type always ends.
  const InstView& operand(const InstView& user, uint32_t index) const;

  // Its name, or else its id.
  std::string label_of(uint32_t id) const;
  std::string label_of_member(uint32_t type, uint32_t member) const;

  // The bits of a scalar constant, with specialization constants at their defaults.
  std::optional<uint64_t> value_of(uint32_t constant) const;

 private:
  std::optional<uint64_t> evaluate(const InstView& constant) const;
  std::optional<uint64_t> evaluate_operation(const InstView& constant) const;
  uint32_t width_of(const InstView& constant) const;

  const binary::View& view_;
  std::unordered_map<uint64_t, std::string_view> member_names_;
  std::unordered_map<uint32_t, uint64_t> values_;
};

}  // namespace spur::reflection
