// A number that is the same at every vertex arrives alike however it is interpolated. So it can
// fill the gap in any location of its type.
#include <algorithm>

#include "pipeline/link.hpp"
#include "semantics/locations.hpp"

namespace spur::pipeline {
namespace {

Format with_interpolation(Format format, uint32_t interpolation) {
  for (uint32_t* qualities : {&format.output_qualities, &format.input_qualities})
    *qualities = (*qualities & ~kInterpolation) | interpolation;
  return format;
}

// For the signals that change. What fills no gap becomes flat, which costs the least to read.
std::map<Place, Format> choose_formats(const Link& link) {
  std::map<Format, uint32_t> components;
  std::vector<Place> steady;
  for (const auto& [place, signal] : link.signals) {
    if (!signal.is_kept()) continue;
    if (signal.is_steady && link.is_interpolated(signal.format)) {
      steady.push_back(place);
    } else {
      components[signal.format] += components_taken(signal.format.kind.width, 1);
    }
  }
  std::map<Place, Format> formats;
  for (const Place place : steady) {
    const Format own = link.signals.at(place).format;
    const uint32_t choices[] = {own.input_qualities & kInterpolation, 0, kNoPerspective, kCentroid,
                                kNoPerspective | kCentroid};
    const auto* const open = std::ranges::find_if(choices, [&](uint32_t interpolation) {
      return components[with_interpolation(own, interpolation)] % kComponentsPerLocation != 0;
    });
    const Format chosen = with_interpolation(own, open != std::end(choices) ? *open : kFlat);
    components[chosen] += components_taken(own.kind.width, 1);
    if (chosen != own) formats.emplace(place, chosen);
  }
  return formats;
}

}  // namespace

// Interpolation turns an infinity into NaN, and a flat number keeps it.
bool relabel_steady_signals(const Link& link) {
  if (!link.forwards.has_loose_floats()) return false;
  const std::map<Place, Format> formats = choose_formats(link);
  std::set<size_t> changed;
  for (const auto& [place, format] : formats) changed.insert(link.signals.at(place).group);

  FreeLocations free(link);
  std::vector<const Group*> groups;
  std::vector<Piece> pieces;
  for (const size_t number : changed) {
    groups.push_back(&link.groups[number]);
    for (const Piece& piece : link.pieces_of(*groups.back())) {
      std::map<Format, std::vector<Place>> parts;
      for (const Place place : piece.signals)
        parts[formats.contains(place) ? formats.at(place) : piece.format].push_back(place);
      for (auto& [format, signals] : parts)
        pieces.push_back(
            {format, std::move(signals), format == piece.format ? piece.place : free.take()});
    }
  }
  if (!groups.empty()) rewrite(link, groups, pieces);
  return !groups.empty();
}

}  // namespace spur::pipeline
