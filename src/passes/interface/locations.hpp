// Which locations and built-ins each access of a stage's input or output touches.
#pragma once

#include <functional>

#include "ir/side_table.hpp"
#include "passes/interface/stage_variables.hpp"

namespace spur::passes {

struct Slots {
  enum class Kind : uint8_t { Locations, BuiltIn, Unknown };
  Kind kind;
  // For a built-in, both are its number.
  uint32_t first = 0;
  uint32_t last = 0;
};

class LocationMap {
 public:
  explicit LocationMap(ir::Module& module);

  // All that the variable takes.
  Vec<Slots> slots_of(StageVariable stage) const;

  // Visits each use of the variable, or of an access chain into it, that is not such a chain.
  void for_each_access(StageVariable stage,
                       const std::function<void(ir::Use, std::span<const Slots>)>& visit) const;

 private:
  struct Member {
    uint32_t offset = 0;                 // In locations, from the start of the struct.
    Slots own = {Slots::Kind::Unknown};  // What a decoration gives it.
  };
  struct Place;

  void measure(ir::Type type);
  uint32_t measure_members(ir::Type type);
  Place element_of(Place place, ir::Inst index) const;
  Place member_of(Place place, uint32_t index) const;
  Vec<Slots> slots_of(Place place) const;

  // In locations; kMostLocations if it is larger or not known.
  ir::SideTable<uint32_t> size_;
  ir::SideTable<uint32_t> first_member_;
  ir::InstSet places_its_members_;
  Vec<Member> members_;
};

}  // namespace spur::passes
