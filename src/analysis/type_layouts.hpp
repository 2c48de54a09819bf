// Reads the explicit layouts of a module's types.
#pragma once

#include "ir/ops.hpp"
#include "ir/side_table.hpp"
#include "semantics/layout.hpp"

namespace spur::ir {

// By member. What is not decorated is 0.
Vec<MemberLayout> member_layouts(Type structure);

class TypeLayouts {
 public:
  explicit TypeLayouts(Module& module) : ordinals_(module) {}

  // Takes the type's decorations as they are now. Its parts must have been added.
  void add(Type type);
  const TypeLayout& operator[](Type type) const { return layouts_[ordinals_[type]]; }

 private:
  TypeLayout describe(Type type) const;

  SideTable<uint32_t> ordinals_;
  // The first is for a pointer that is named before it is declared.
  Vec<TypeLayout> layouts_ = {TypeLayout::of_handle(8, 8)};
};

}  // namespace spur::ir
