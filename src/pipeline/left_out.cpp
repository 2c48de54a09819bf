#include "pipeline/left_out.hpp"

#include "pipeline/link.hpp"
#include "pipeline/stage_order.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

void add_places(const Interface& side, std::set<Place>& places) {
  for (const Varying& varying : side.varyings) {
    for (const Cell& cell : varying.cells) places.insert(cell.place);
  }
}

void add_shared_places(const Interface& outputs, const Interface& inputs, std::set<Place>& places) {
  if (!can_follow(inputs.entry_point.model(), outputs.entry_point.model()) ||
      find_mismatch(outputs, "", inputs, ""))
    return;
  // Inputs whose places are not known may be any of the outputs.
  add_places(inputs.is_complete ? inputs : outputs, places);
}

}  // namespace

std::set<Place> places_needed_by(EntryPoint other, const Interface& outputs,
                                 const Interface& inputs) {
  std::set<Place> places;
  add_shared_places(outputs, Interface(other, StorageClass::Input), places);
  add_shared_places(Interface(other, StorageClass::Output), inputs, places);
  return places;
}

std::set<Place> all_places(const Interface& outputs, const Interface& inputs) {
  std::set<Place> places;
  add_places(outputs, places);
  add_places(inputs, places);
  return places;
}

}  // namespace spur::pipeline
