// Where the parts of explicitly laid-out types lie in memory.
#pragma once

#include "analysis/type_layouts.hpp"
#include "ir/chain.hpp"
#include "ir/side_table.hpp"

namespace spur::instrument {

// Null unless it is an access chain that stays inside what its base points to.
inline ir::Chain as_inward_chain(ir::Inst inst) {
  const auto chain = inst.as<ir::Chain>();
  return chain.has_element() ? ir::Chain() : chain;
}

// A snapshot of the module's types and access chains.
class Layouts {
 public:
  explicit Layouts(ir::Module& module);

  MemberLayout member(ir::Type structure, uint32_t index) const {
    return members_[member_number(structure, index)];
  }
  // That of the innermost member that `pointer` is known to point into.
  MemberLayout around(ir::Inst pointer) const { return members_[member_around_[pointer]]; }

  // The bytes between the elements of an array, a matrix or a vector.
  uint32_t stride(ir::Type type, MemberLayout layout) const {
    return saturate(types_[type].stride(layout));
  }
  // How many bytes `access` reaches from `pointer` on; 0 if it does not say.
  uint32_t extent_of_access(ir::Inst access, ir::Inst pointer) const;
  bool holds_address(ir::Type type) const { return holds_address_.contains(type); }

 private:
  void add_pointer(ir::Inst pointer);
  uint32_t member_number(ir::Type structure, uint32_t index) const {
    return index < structure.element_count() ? first_member_[structure] + index : 0;
  }

  Vec<MemberLayout> members_ = {MemberLayout{}};  // The first stands for none.
  ir::SideTable<uint32_t> first_member_;
  ir::SideTable<uint32_t> member_around_;
  ir::TypeLayouts types_;
  ir::InstSet holds_address_;
};

// Whether the instruction reads or writes what its operand points to.
bool accesses_memory_through(ir::Inst inst, uint32_t operand);

}  // namespace spur::instrument
