// Describes the types of a module.
#pragma once

#include "reflect/module_index.hpp"
#include "semantics/layout.hpp"
#include "spur/reflect.hpp"

namespace spur::reflection {

class Types {
 public:
  explicit Types(const ModuleIndex& module);

  // Every struct, and whatever else a pointer leads to.
  std::map<uint32_t, Reflection::Type> describe_all() const;
  Reflection::TypeUse describe(const InstView& type) const;

  const InstView& without_arrays(const InstView& type) const;
  // To the end of the last member. An array takes its whole last stride, so this is what a host's
  // struct must hold.
  uint64_t declared_size(const InstView& structure) const { return facts(structure).declared_size; }
  uint32_t locations_of(const InstView& type) const { return facts(type).locations; }

 private:
  struct Facts {
    TypeLayout layout = TypeLayout::of_handle(8, 8);
    uint64_t declared_size = 0;  // Of a struct or an array.
    uint32_t locations = 1;
    uint32_t dimensions = 0;
  };

  const Facts& facts(const InstView& type) const;
  Facts measure(const InstView& type) const;
  Facts measure_array(const InstView& type) const;
  Facts measure_struct(const InstView& type) const;
  MemberLayout layout_of_member(const InstView& structure, uint32_t member) const;
  uint64_t size_of_member(const InstView& structure, uint32_t member) const;
  Reflection::Dimension dimension_of(const InstView& array) const;
  std::string name_of(const InstView& type) const;
  Reflection::Member describe_member(const InstView& structure, uint32_t member) const;

  const ModuleIndex& module_;
  std::unordered_map<uint32_t, Facts> facts_;
};

inline bool is_array(const InstView& type) {
  return one_of(type.op(), Op::TypeArray, Op::TypeRuntimeArray);
}

}  // namespace spur::reflection
