// Variables share a location through their Component decorations, so packing costs no instructions
// unless a vector has to be cut.
#include <algorithm>
#include <set>

#include "edit/declarations.hpp"
#include "pipeline/link.hpp"
#include "semantics/locations.hpp"

namespace spur::pipeline {
namespace {

void add_locations(const Group& group, std::set<uint32_t>& locations) {
  for (const auto* side : {&group.outputs, &group.inputs}) {
    for (const Varying* varying : *side) {
      for (const Cell& cell : varying->cells) locations.insert(cell.place.location);
    }
  }
}

// Fills the fewest rows, largest piece first, and cuts only a piece that fits nowhere. The rows
// are numbered from `first_row`; returns how many there are.
uint32_t fill_rows(std::vector<Piece> pieces, uint32_t first_row, std::vector<Piece>& placed) {
  const auto size_of = [](const Piece& piece) {
    return static_cast<uint32_t>(piece.signals.size());
  };
  std::ranges::stable_sort(pieces, std::greater(), size_of);
  uint32_t total = 0;
  for (const Piece& piece : pieces) total += size_of(piece);
  const uint32_t rows = (total + kComponentsPerLocation - 1) / kComponentsPerLocation;

  std::set<std::pair<uint32_t, uint32_t>> gaps;  // The size of each, and its row.
  for (uint32_t row = 0; row < rows; ++row) gaps.emplace(kComponentsPerLocation, first_row + row);
  const auto put = [&](Piece piece, auto gap) {
    const auto [room, row] = *gap;
    gaps.erase(gap);
    if (room > size_of(piece)) gaps.emplace(room - size_of(piece), row);
    piece.place = {row, kComponentsPerLocation - room, piece.place.is_patch};
    placed.push_back(std::move(piece));
  };
  std::vector<Piece> too_large;
  for (Piece& piece : pieces) {
    const auto gap = gaps.lower_bound({size_of(piece), 0});
    gap == gaps.end() ? too_large.push_back(std::move(piece)) : put(std::move(piece), gap);
  }
  for (Piece& rest : too_large) {
    while (!rest.signals.empty()) {
      const auto widest = std::prev(gaps.end());
      Piece part = rest;
      part.signals.resize(std::min(widest->first, size_of(rest)));
      rest.signals.erase(rest.signals.begin(), rest.signals.begin() + size_of(part));
      put(std::move(part), widest);
    }
  }
  return rows;
}

}  // namespace

bool pack(const Link& link) {
  std::set<uint32_t> reserved;
  std::set<uint32_t> in_use;
  std::vector<const Group*> groups;
  std::map<Format, std::vector<Piece>> by_format;
  for (const Group& group : link.groups) {
    add_locations(group, in_use);
    const std::vector<Piece> pieces = group.is_fixed ? std::vector<Piece>() : link.pieces_of(group);
    const auto is_full = [](const Piece& piece) {
      return piece.signals.size() == kComponentsPerLocation;
    };
    if (std::ranges::all_of(pieces, is_full)) {
      add_locations(group, reserved);
      continue;
    }
    groups.push_back(&group);
    for (const Piece& piece : pieces) by_format[piece.format].push_back(piece);
  }

  std::vector<Piece> placed;
  uint32_t rows = 0;
  for (auto& [format, pieces] : by_format) rows += fill_rows(std::move(pieces), rows, placed);
  if (reserved.size() + rows >= in_use.size()) return false;
  std::vector<uint32_t> locations;
  for (uint32_t location = 0; locations.size() < rows; ++location) {
    if (!reserved.contains(location)) locations.push_back(location);
  }
  for (Piece& piece : placed) piece.place.location = locations[piece.place.location];
  rewrite(link, groups, placed);
  return true;
}

// The order stays, so a variable's locations are still next to each other.
bool close_gaps(const Link& link) {
  std::set<uint32_t> in_use;
  for (const Group& group : link.groups) {
    if (group.has(&Varying::keeps_location)) return false;
    add_locations(group, in_use);
  }
  if (in_use.empty() || *in_use.rbegin() + 1 == in_use.size()) return false;
  const std::vector<uint32_t> sorted(in_use.begin(), in_use.end());
  for (const Interface* side : {&link.outputs, &link.inputs}) {
    for (const Varying& varying : side->varyings) {
      const auto rank =
          std::ranges::lower_bound(sorted, varying.cells[0].place.location) - sorted.begin();
      ir::set_decoration_value(varying.variable, Decoration::Location, static_cast<uint32_t>(rank));
    }
  }
  return true;
}

}  // namespace spur::pipeline
