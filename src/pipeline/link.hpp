// The outputs of one stage and the inputs of the next, seen together.
#pragma once

#include <map>
#include <set>
#include <span>

#include "pipeline/cell_flow.hpp"
#include "pipeline/interface.hpp"
#include "pipeline/transplant.hpp"

namespace spur::pipeline {

// Why the inputs do not fit the outputs, if that is certain. The names are those of the stages.
std::optional<std::string> find_mismatch(const Interface& outputs, std::string_view earlier,
                                         const Interface& inputs, std::string_view later);

// Variables of both stages that overlap. They change together or not at all, since a driver
// matches them by type.
struct Group {
  bool has(bool Varying::*property) const;
  void add_locations_to(std::set<uint32_t>& locations) const;

  std::vector<const Varying*> outputs;
  std::vector<const Varying*> inputs;
  bool is_fixed = false;  // It cannot be taken apart.
};

// What numbers must agree in to share a location.
struct Format {
  auto operator<=>(const Format&) const = default;

  NumberKind kind;
  uint32_t output_qualities;
  uint32_t input_qualities;
};

// The one store that writes a signal.
struct Source {
  Origin origin() const { return {ir::Store(store->inst).value(), cell}; }
  // Whether both always run together, for the same vertex, and nothing can look between them.
  bool is_beside(const Source& other) const {
    return stretch == other.stretch && vertex == other.vertex;
  }

  const Access* store;
  uint32_t cell;  // Of its value.
  uint32_t stretch;
  ir::Handle vertex;
  uint32_t order;  // Among the stores.
};

// One number that a group which is not fixed hands on.
struct Signal {
  bool is_handed_on() const { return is_read_later && !constant && !uniform && !twin; }
  bool is_kept() const { return is_read_back || is_handed_on(); }

  size_t group;
  Format format;
  const Varying* output;
  const Varying* input;
  bool is_read_later = false;
  bool is_read_back = false;
  bool is_steady = false;  // It is the same at all vertices of a primitive.
  // Nothing if it has several stores or none, or if its stage reads it back.
  std::optional<Source> source = {};
  // What the next stage can take in its place: these bits, a value of the earlier stage that it can
  // compute for itself, or a signal that is kept.
  std::optional<uint64_t> constant = {};
  std::optional<Origin> uniform = {};
  std::optional<Place> twin = {};
};

// A scalar or a vector that takes the place of some signals, in both stages.
struct Piece {
  Format format;
  std::vector<Place> signals;  // Of one vector, unless it is joined.
  Place place;
  // Its signals' sources are beside each other, and become one store.
  bool is_joined = false;
};

struct LinkRules {
  bool strict_float;  // As in OptimizeOptions.
  std::set<Place> pinned = {};
};

// It describes the modules as they are, so it ends with the first edit.
struct Link {
  // The two may be in one module.
  Link(ir::EntryPoint earlier, ir::EntryPoint later, const LinkRules& rules);
  Link(const Link&) = delete;

  // A piece for the kept signals of each vector, where the vector is now.
  std::vector<Piece> pieces_of(const Group& group) const;
  bool is_interpolated(const Format& format) const;
  // An invariant result must come from the same code in every pipeline that has the shader.
  bool may_change_code_of_reader() const;

  Interface outputs;
  Interface inputs;
  Transplanter forwards;
  Transplanter backwards;
  // Both are empty unless both interfaces are complete.
  std::vector<Group> groups;
  std::map<Place, Signal> signals;
};

// Hands out the locations that a link does not use, from the lowest up.
class FreeLocations {
 public:
  explicit FreeLocations(const Link& link) {
    for (const Group& group : link.groups) group.add_locations_to(in_use_);
  }

  Place take() {
    while (in_use_.contains(next_)) ++next_;
    return {next_++};
  }

 private:
  std::set<uint32_t> in_use_;
  uint32_t next_ = 0;
};

// Each returns whether it changed the modules.

// Removes what is not read, what the next stage can do without, and what repeats another signal.
bool prune(const Link& link);
// Lets the earlier stage do arithmetic of the later one, where its results are fewer than its
// operands. What they replace is left to prune().
bool move_arithmetic_back(const Link& link);
// Where each group begins that is fixed by a few accesses with run-time indexes.
std::vector<Place> find_indexed_groups(const Link& link);
// Turns those accesses into switches over accesses with constant indexes.
bool spell_out_indexes(const Link& link, std::span<const Place> groups);
// Gives steady signals the interpolation of others, whose locations pack() can then fill with them.
bool relabel_steady_signals(const Link& link);
// Lets signals share locations, if they then take fewer.
bool pack(const Link& link);
// Numbers the locations from 0 without gaps.
bool close_gaps(const Link& link);

// Replaces the variables of the groups by the pieces, which hold all their signals that are kept.
void rewrite(const Link& link, std::span<const Group* const> groups, std::span<const Piece> pieces);

}  // namespace spur::pipeline
