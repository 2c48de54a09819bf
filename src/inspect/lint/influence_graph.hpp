// What can make what divergent, throughout a module, and the search that follows it.
#pragma once

#include <vector>

#include "ir/side_table.hpp"

namespace spur::inspect {

enum class Link : uint8_t {
  // Inside a function.
  Direct,
  Read,     // From the contents of a variable to what reads them.
  Summary,  // Across a call, from what goes in to what comes out.
  // Into a callee.
  Argument,
  Entry,
  // Back to a caller.
  Result,
  Discard,
  // To a global variable, which any function may read.
  GlobalWrite,
};

struct Influence {
  ir::Inst from;
  ir::Inst to;
  Link link = Link::Direct;
  // For the explanation: where it happens, and the variable that it is about. Either may be null.
  ir::Inst place = {};
  ir::Inst variable = {};
};

class InfluenceGraph {
 public:
  explicit InfluenceGraph(ir::Module& module);

  void add(const Influence& influence);
  void add_origin(ir::Inst origin) { origins_.push_back(origin); }

  // Adds to `reached` all that `start` influences without leaving its function.
  void search_function(ir::Inst start, ir::InstSet& reached) const;

  // Follows the influences from the origins. What came in through one call does not return through
  // another; the summaries carry it across its own.
  void spread();

  // These come after spread().
  bool is_divergent(ir::Inst node) const { return arrival_at(node) != 0; }
  ir::Inst origin_of(ir::Inst node) const { return arrivals_[arrival_at(node)].origin; }
  // At most `limit` steps of a shortest path, from `node` back towards its origin.
  std::vector<Influence> path_from(ir::Inst node, size_t limit) const;

 private:
  // An Influence in a third of the room.
  struct Edge {
    ir::Handle from;
    ir::Handle to;
    Link link;
    ir::Handle place;
    ir::Handle variable;
    uint32_t next;
  };
  struct Arrival {
    ir::Inst node;
    ir::Inst origin;
    uint32_t edge;
    uint32_t previous;
    bool is_inside_call;
  };

  void arrive(const Arrival& arrival);
  uint32_t arrival_at(ir::Inst node) const { return first_arrival_[node]; }

  ir::Module& module_;
  // Index 0 of either vector stands for none.
  std::vector<Edge> edges_{1};
  std::vector<Arrival> arrivals_{1};
  std::vector<ir::Inst> origins_;
  ir::SideTable<uint32_t> first_edge_;
  ir::SideTable<uint32_t> first_arrival_;
  ir::InstSet may_return_;
};

}  // namespace spur::inspect
