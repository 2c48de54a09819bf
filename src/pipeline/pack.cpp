// What is written together becomes one vector for each location. The rest shares a location through
// Component decorations.
#include <algorithm>
#include <set>

#include "edit/declarations.hpp"
#include "pipeline/link.hpp"
#include "semantics/locations.hpp"

namespace spur::pipeline {
namespace {

uint32_t rows_for(uint32_t components) {
  return (components + kComponentsPerLocation - 1) / kComponentsPerLocation;
}

struct Item {
  uint32_t size() const {
    return components_taken(piece.format.kind.width, static_cast<uint32_t>(piece.signals.size()));
  }

  Piece piece;
  const Group* whole = nullptr;  // The fixed group that it is, which can only move.
};

// A vector that cannot be taken apart can still get another Location and Component.
std::optional<Item> as_one_item(const Group& group) {
  if (group.outputs.size() != 1 || group.inputs.size() != 1 ||
      group.has(&Varying::keeps_location) || group.has(&Varying::escapes))
    return std::nullopt;
  const Varying& output = *group.outputs[0];
  const Varying& input = *group.inputs[0];
  const Cell& first = output.cells[0];
  if (!output.type().lane_type().is_scalar() || !input.type().lane_type().is_scalar() ||
      input.cells[0].place != first.place || input.cells[0].kind != first.kind ||
      input.cells.size() > output.cells.size())
    return std::nullopt;
  Item item{{{first.kind, first.qualities, input.cells[0].qualities}, {}, first.place}, &group};
  for (const Cell& cell : output.cells) item.piece.signals.push_back(cell.place);
  return item.size() <= kComponentsPerLocation ? std::optional(item) : std::nullopt;
}

void move_whole(const Group& group, Place place) {
  for (const Varying* varying : {group.outputs[0], group.inputs[0]}) {
    ir::set_decoration_value(varying->variable, Decoration::Location, place.location);
    if (place.component != varying->cells[0].place.component)
      ir::set_decoration_value(varying->variable, Decoration::Component, place.component);
  }
}

using Row = std::vector<Item>;  // In the order of their components.

// Fills the fewest rows, largest item first, and cuts only one that fits nowhere.
std::vector<Row> fill_rows(std::vector<Item> items) {
  std::ranges::stable_sort(items, std::greater(), [](const Item& item) {
    return std::pair(item.whole != nullptr, item.size());
  });
  uint32_t total = 0;
  for (const Item& item : items) total += item.size();
  std::vector<Row> rows;
  std::set<std::pair<uint32_t, size_t>> gaps;  // The size of each, and its row.
  const auto add_row = [&] {
    rows.emplace_back();
    return gaps.emplace(kComponentsPerLocation, rows.size() - 1).first;
  };
  while (rows.size() < rows_for(total)) add_row();
  const auto put = [&](Item item, auto gap) {
    const auto [room, row] = *gap;
    gaps.erase(gap);
    if (room > item.size()) gaps.emplace(room - item.size(), row);
    item.piece.place.component = kComponentsPerLocation - room;
    rows[row].push_back(std::move(item));
  };
  std::vector<Piece> too_large;
  for (Item& item : items) {
    auto gap = gaps.lower_bound({item.size(), 0});
    if (gap == gaps.end() && item.whole) gap = add_row();
    gap == gaps.end() ? too_large.push_back(std::move(item.piece)) : put(std::move(item), gap);
  }
  for (Piece& rest : too_large) {
    while (!rest.signals.empty()) {
      const auto widest = std::prev(gaps.end());
      const size_t count = std::min<size_t>(
          widest->first / components_taken(rest.format.kind.width, 1), rest.signals.size());
      Piece part = rest;
      part.signals.resize(count);
      rest.signals.erase(rest.signals.begin(), rest.signals.begin() + std::ssize(part.signals));
      put({std::move(part)}, widest);
    }
  }
  return rows;
}

class Packer {
 public:
  explicit Packer(const Link& link) : link_(link) {}

  bool run() {
    std::set<uint32_t> in_use;
    for (const Group& group : link_.groups) {
      group.add_locations_to(in_use);
      consider(group);
    }
    // The more pieces, the more it costs to take a group apart.
    std::ranges::stable_sort(candidates_, std::greater(),
                             [](const Candidate& candidate) { return candidate.items.size(); });
    std::vector<const Group*> groups;
    std::map<Format, std::vector<Item>> by_format;
    for (const Candidate& candidate : candidates_) {
      if (try_to_leave(candidate)) continue;
      if (!candidate.group->is_fixed) groups.push_back(candidate.group);
      for (const Item& item : candidate.items) by_format[item.piece.format].push_back(item);
    }
    std::vector<Row> rows;
    for (auto& [format, items] : by_format)
      std::ranges::move(fill_rows(std::move(items)), std::back_inserter(rows));
    if (reserved_.size() + rows.size() >= in_use.size()) return false;

    uint32_t location = 0;
    for (Row& row : rows) {
      while (reserved_.contains(location)) ++location;
      place(std::move(row), location++);
    }
    rewrite(link_, groups, pieces_);
    return true;
  }

 private:
  struct Candidate {
    const Group* group;
    std::vector<Item> items = {};
  };

  void consider(const Group& group) {
    Candidate candidate{&group};
    if (!group.is_fixed) {
      for (Piece& piece : link_.pieces_of(group)) candidate.items.push_back({std::move(piece)});
    } else if (std::optional<Item> item = as_one_item(group)) {
      candidate.items.push_back(std::move(*item));
    }
    if (candidate.items.empty()) return group.add_locations_to(reserved_);
    for (const Item& item : candidate.items) loose_components_[item.piece.format] += item.size();
    candidates_.push_back(std::move(candidate));
  }

  // Leaves the group where it is, if that takes no more locations.
  bool try_to_leave(const Candidate& candidate) {
    std::map<Format, uint32_t> own;
    for (const Item& item : candidate.items) own[item.piece.format] += item.size();
    uint32_t rows_freed = 0;
    for (const auto& [format, size] : own)
      rows_freed +=
          rows_for(loose_components_[format]) - rows_for(loose_components_[format] - size);
    std::set<uint32_t> locations;
    candidate.group->add_locations_to(locations);
    std::erase_if(locations, [&](uint32_t location) { return reserved_.contains(location); });
    if (locations.size() > rows_freed) return false;
    reserved_.merge(locations);
    for (const auto& [format, size] : own) loose_components_[format] -= size;
    return true;
  }

  bool is_written_together(const Row& row) const {
    const Source* first = nullptr;
    for (const Item& item : row) {
      if (item.whole) return false;
      for (const Place place : item.piece.signals) {
        const std::optional<Source>& source = link_.signals.at(place).source;
        if (!source || (first && !source->is_beside(*first))) return false;
        first = &*source;
      }
    }
    return true;
  }

  void place(Row row, uint32_t location) {
    if (row.size() > 1 && is_written_together(row)) {
      for (const Item& item : std::span(row).subspan(1))
        std::ranges::copy(item.piece.signals, std::back_inserter(row[0].piece.signals));
      row.resize(1);
      row[0].piece.is_joined = true;
    }
    for (Item& item : row) {
      item.piece.place.location = location;
      item.whole ? move_whole(*item.whole, item.piece.place)
                 : pieces_.push_back(std::move(item.piece));
    }
  }

  const Link& link_;
  std::vector<Candidate> candidates_;
  std::set<uint32_t> reserved_;                  // The locations of what stays.
  std::map<Format, uint32_t> loose_components_;  // Of what may still move.
  std::vector<Piece> pieces_;
};

}  // namespace

bool pack(const Link& link) { return Packer(link).run(); }

// The order stays, so a variable's locations are still next to each other.
bool close_gaps(const Link& link) {
  std::set<uint32_t> in_use;
  for (const Group& group : link.groups) {
    if (group.has(&Varying::keeps_location)) return false;
    group.add_locations_to(in_use);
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
