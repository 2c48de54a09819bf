#include "passes/interface/locations.hpp"

#include <algorithm>
#include <utility>

#include "edit/declarations.hpp"
#include "semantics/locations.hpp"

namespace spur::passes {

using namespace ir;
using Kind = Slots::Kind;

// What a pointer leads to.
struct LocationMap::Place {
  Type type;
  Slots start;
  // After an index that is not known, the place stays the whole that was indexed.
  bool can_narrow = true;
};

namespace {

uint32_t capped(uint64_t size) {
  return static_cast<uint32_t>(std::min<uint64_t>(size, kMostLocations));
}

Slots advanced(Slots slots, uint64_t locations) {
  if (slots.kind != Kind::Locations) return slots;
  if (locations >= kMostLocations || slots.first > UINT32_MAX - locations) return {Kind::Unknown};
  const auto location = static_cast<uint32_t>(slots.first + locations);
  return {Kind::Locations, location, location};
}

Slots declared_slots(Variable variable) {
  if (const auto number = decoration_value(variable, Decoration::BuiltIn))
    return {Kind::BuiltIn, *number, *number};
  if (const auto location = decoration_value(variable, Decoration::Location))
    return {Kind::Locations, *location, *location};
  return {Kind::Unknown};
}

}  // namespace

LocationMap::LocationMap(Module& module)
    : size_(module), first_member_(module), places_its_members_(module) {
  for (const Type type : module.section<Type>(Section::Globals)) measure(type);
}

void LocationMap::measure(Type type) {
  uint64_t size = locations_taken(type.lane_type().width(), type.lanes());
  if (type.is_struct()) {
    size = measure_members(type);
  } else if (type.is(Op::TypeArray, Op::TypeRuntimeArray, Op::TypeMatrix)) {
    const uint64_t count = type.element_count();
    size = count == 0 ? kMostLocations : count * size_[type.element(0)];
    if (places_its_members_.contains(type.element(0))) places_its_members_.insert(type);
  }
  size_.set(type, capped(std::max<uint64_t>(size, 1)));
}

uint32_t LocationMap::measure_members(Type type) {
  const uint32_t first = members_.size();
  first_member_.set(type, first);
  uint32_t size = 0;
  type.for_each_id([&](Inst member) {
    members_.push_back({size});
    size = capped(size + size_[member]);
  });
  for (const Annotation annotation : type.annotations()) {
    if (!annotation.is(Op::MemberDecorate) || annotation.member() >= type.operand_count()) continue;
    const std::optional<Decoration> kind = annotation.kind();
    if (kind != Decoration::Location && kind != Decoration::BuiltIn) continue;
    const uint32_t value = annotation.value();
    members_[first + annotation.member()].own = {
        kind == Decoration::Location ? Kind::Locations : Kind::BuiltIn, value, value};
    places_its_members_.insert(type);
  }
  // A member without a location of its own follows the one before it.
  for (uint32_t index = 1; index < type.operand_count(); ++index) {
    const Slots before = members_[first + index - 1].own;
    Slots& own = members_[first + index].own;
    if (own.kind == Kind::Unknown && before.kind == Kind::Locations)
      own = advanced(before, size_[type.element(index - 1)]);
  }
  return size;
}

LocationMap::Place LocationMap::member_of(Place place, uint32_t index) const {
  const Member& member = members_[first_member_[place.type] + index];
  return {place.type.element(index),
          member.own.kind == Kind::Unknown ? advanced(place.start, member.offset) : member.own};
}

LocationMap::Place LocationMap::element_of(Place place, Inst index) const {
  const Type type = place.type;
  const std::optional<uint32_t> at = index_value(index);
  if (!place.can_narrow || !at || *at >= type.element_count() ||
      (!type.is_struct() && places_its_members_.contains(type)))
    return {type, place.start, false};
  if (type.is_struct()) return member_of(place, *at);
  const Type element = type.element(0);
  const uint64_t offset =
      type.is_vector() ? location_of_lane(element.width(), *at) : uint64_t{*at} * size_[element];
  return {element, advanced(place.start, offset)};
}

Vec<Slots> LocationMap::slots_of(Place place) const {
  const auto extent = [&](Place part) {
    if (part.start.kind != Kind::Locations) return part.start;
    if (size_[part.type] == kMostLocations || places_its_members_.contains(part.type))
      return Slots{Kind::Unknown};
    const Slots end = advanced(part.start, size_[part.type] - 1);
    return Slots{end.kind, part.start.first, end.last};
  };
  if (!place.type.is_struct() || !places_its_members_.contains(place.type)) return {extent(place)};
  Vec<Slots> slots;
  for (uint32_t index = 0; index < place.type.element_count(); ++index)
    slots.push_back(extent(member_of(place, index)));
  return slots;
}

Vec<Slots> LocationMap::slots_of(StageVariable stage) const {
  return slots_of(Place{stage.type(), declared_slots(stage.variable)});
}

void LocationMap::for_each_access(
    StageVariable stage, const std::function<void(Use, std::span<const Slots>)>& visit) const {
  struct Pointer {
    Inst value;
    Place place;
    bool lacks_vertex;
  };
  Vec<Pointer> pending = {
      {stage.variable, {stage.type(), declared_slots(stage.variable)}, stage.is_per_vertex}};
  while (!pending.empty()) {
    const Pointer pointer = pending.pop();
    Vec<Slots> slots;
    for (const Use use : pointer.value.uses()) {
      const auto chain = use.user().as<AccessChain>();
      if (!chain || use.index() != 0) {
        if (is_declaration(use.user())) continue;
        if (slots.empty()) slots = slots_of(pointer.place);
        visit(use, slots);
        continue;
      }
      Pointer inner = {chain, pointer.place, pointer.lacks_vertex};
      for (uint32_t level = 0; level < chain.index_count(); ++level) {
        if (!std::exchange(inner.lacks_vertex, false))
          inner.place = element_of(inner.place, chain.index(level));
      }
      pending.push_back(inner);
    }
  }
}

}  // namespace spur::passes
