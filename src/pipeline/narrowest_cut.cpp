// By maximum flow. A node is two vertices, joined by an edge with as much room as the node weighs.
#include "pipeline/narrowest_cut.hpp"

namespace spur::pipeline {
namespace {

constexpr uint32_t kStart = 0;
constexpr uint32_t kEnd = 1;
constexpr uint32_t kUnreached = UINT32_MAX;

constexpr uint32_t entrance_of(Node node) { return 2 + 2 * node; }
constexpr uint32_t exit_of(Node node) { return 3 + 2 * node; }

}  // namespace

void NarrowestCut::connect(uint32_t from, uint32_t to, uint32_t room) {
  edges_from_[from].push_back(static_cast<uint32_t>(edges_.size()));
  edges_.push_back({to, room});
  edges_from_[to].push_back(static_cast<uint32_t>(edges_.size()));
  edges_.push_back({from, 0});
}

Node NarrowestCut::add_node(uint32_t weight) {
  const auto node = static_cast<Node>(edges_from_.size() / 2 - 1);
  edges_from_.resize(edges_from_.size() + 2);
  connect(entrance_of(node), exit_of(node), weight);
  return node;
}

Node NarrowestCut::add_source() {
  const Node node = add_node(1);
  connect(kStart, entrance_of(node), kUncuttable);
  return node;
}

void NarrowestCut::add_edge(Node from, Node to) {
  connect(exit_of(from), entrance_of(to), kUncuttable);
}

void NarrowestCut::make_sink(Node node) { connect(exit_of(node), kEnd, kUncuttable); }

// For each vertex, the edge with room that it is reached by.
std::vector<uint32_t> NarrowestCut::search() const {
  std::vector<uint32_t> reached_by(edges_from_.size(), kUnreached);
  reached_by[kStart] = 0;
  Vec<uint32_t> pending = {kStart};
  while (!pending.empty() && reached_by[kEnd] == kUnreached) {
    for (const uint32_t index : edges_from_[pending.pop()]) {
      const auto [to, room] = edges_[index];
      if (room == 0 || reached_by[to] != kUnreached) continue;
      reached_by[to] = index;
      pending.push_back(to);
    }
  }
  return reached_by;
}

std::vector<bool> NarrowestCut::find() && {
  std::vector<uint32_t> reached_by = search();
  for (; reached_by[kEnd] != kUnreached; reached_by = search()) {
    for (uint32_t at = kEnd; at != kStart; at = edges_[reached_by[at] ^ 1].to) {
      --edges_[reached_by[at]].room;
      ++edges_[reached_by[at] ^ 1].room;
    }
  }
  std::vector<bool> is_cut(edges_from_.size() / 2 - 1);
  for (Node node = 0; node < is_cut.size(); ++node)
    is_cut[node] =
        reached_by[entrance_of(node)] != kUnreached && reached_by[exit_of(node)] == kUnreached;
  return is_cut;
}

}  // namespace spur::pipeline
