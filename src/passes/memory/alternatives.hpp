// Finds what a local variable may be a copy of, when branches and selects choose among several.
#pragma once

#include "passes/memory/versions.hpp"

namespace spur::passes {

// A place, a constant, or a choice among further alternatives.
struct Alternatives {
  ir::Place place;
  ir::Inst constant;
  ir::Inst choice;  // A phi, or a select on a scalar.
  std::vector<Alternatives> inputs;

  // Up to where the ids of an input's places are certain to be available.
  ir::Inst end_of_input(uint32_t input) const;
};

// `accept` and `budget` are those of origin_of().
std::optional<Alternatives> find_alternatives(const Version& version, ir::Type type,
                                              const ir::InstOrder& order,
                                              const std::function<bool(ir::Load)>& accept,
                                              uint32_t& budget);

}  // namespace spur::passes
