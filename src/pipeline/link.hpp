// The outputs of one stage and the inputs of the next, seen together.
#pragma once

#include <map>
#include <span>

#include "pipeline/interface.hpp"

namespace spur::pipeline {

// Why the inputs do not fit the outputs, if that is certain. The names are those of the stages.
std::optional<std::string> find_mismatch(const Interface& outputs, std::string_view earlier,
                                         const Interface& inputs, std::string_view later);

// Variables of both stages that overlap. They change together or not at all, since a driver
// matches them by type.
struct Group {
  bool has(bool Varying::*property) const;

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

// One number that a group which is not fixed hands on.
struct Signal {
  bool is_kept() const { return is_read_back || (is_read_later && !constant && !twin); }

  size_t group;
  Format format;
  const Varying* input = nullptr;
  bool is_read_later = false;
  bool is_read_back = false;
  // What the next stage can take in its place: these bits, or a signal that is kept.
  std::optional<uint32_t> constant = {};
  std::optional<Place> twin = {};
};

// A scalar or a vector that takes the place of some signals, in both stages.
struct Piece {
  Format format;
  std::vector<Place> signals;  // Of one vector.
  Place place;
  const Varying* output;
};

// It describes the modules as they are, so it ends with the first edit.
struct Link {
  Link(ir::Module& earlier, ir::Module& later);
  Link(const Link&) = delete;

  // A piece for the kept signals of each vector, where the vector is now.
  std::vector<Piece> pieces_of(const Group& group) const;

  Interface outputs;
  Interface inputs;
  // Both are empty unless both interfaces are complete.
  std::vector<Group> groups;
  std::map<Place, Signal> signals;
};

// Each returns whether it changed the modules.

// Removes what is not read, is constant, or repeats another signal.
bool prune(const Link& link);
// Lets signals share locations, if they then take fewer.
bool pack(const Link& link);
// Numbers the locations from 0 without gaps.
bool close_gaps(const Link& link);

// Replaces the variables of the groups by the pieces, which hold all their signals that are kept.
void rewrite(const Link& link, std::span<const Group* const> groups, std::span<const Piece> pieces);

}  // namespace spur::pipeline
