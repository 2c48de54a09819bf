// The lightest set of nodes that every path from a source to a sink must pass.
#pragma once

#include <vector>

#include "semantics/digraph.hpp"

namespace spur::pipeline {

class NarrowestCut {
 public:
  static constexpr uint32_t kUncuttable = UINT32_MAX / 2;

  NarrowestCut() : edges_from_(2) {}

  Node add_node(uint32_t weight);
  Node add_source();  // Of weight 1.
  void add_edge(Node from, Node to);
  void make_sink(Node node);

  // For each node, whether it is in the cut. Of equally light cuts, that nearest to the sources.
  // It searches the graph once for each source.
  std::vector<bool> find() &&;

 private:
  // The edge back is its neighbour: their indexes differ in the lowest bit.
  struct Edge {
    uint32_t to;
    uint32_t room;
  };

  void connect(uint32_t from, uint32_t to, uint32_t room);
  std::vector<uint32_t> search() const;

  std::vector<Edge> edges_;
  std::vector<std::vector<uint32_t>> edges_from_;
};

}  // namespace spur::pipeline
