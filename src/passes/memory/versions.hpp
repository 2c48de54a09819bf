// Tells apart the times that a local variable is filled, and finds which of them each load sees.
#pragma once

#include "analysis/inst_order.hpp"
#include "passes/memory/fillings.hpp"

namespace spur::passes {

struct VersionRead {
  ir::Load load;
  Vec<ir::AccessChain, 4> chains;  // From the variable to the load.
  Vec<ir::Inst, 4> indexes;        // Of all the chains.
};

struct Version {
  std::span<Fill> fills;  // They cover the variable exactly, and are sorted by path.
  ir::Inst begin;         // Of the fill that runs first.
  ir::Inst end;           // Of the one that runs last.
  std::vector<VersionRead> reads;

  Vec<ir::Inst> loads() const;
};

// Nothing if its chains are very long.
std::optional<VersionRead> trace_read(ir::Load load);

void sort_by_time(std::span<Fill> fills, const ir::InstOrder& order);
// Of sorted fills. A store to the part that a version began with begins the next.
std::vector<Version> divide_into_versions(std::span<Fill> fills);
// Whether each of the sorted fills ends before the next begins, unless they share their loop.
bool is_one_sequence(std::span<const Fill> fills, const ir::InstOrder& order);

// The versions that are read, or nothing if a load may see a part of another. The fills are sorted
// by time. `budget` is that of InstOrder::any_between().
std::optional<std::vector<Version>> find_versions(Filling& filling, const ir::InstOrder& order,
                                                  uint32_t& budget);

}  // namespace spur::passes
