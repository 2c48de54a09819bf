#include "semantics/dominance.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace spur {
namespace {

struct Predecessors {
  uint32_t size() const { return static_cast<uint32_t>(of.size()); }
  template <typename Visit>
  void for_each_predecessor(Node node, Visit&& visit) const {
    for (const Node from : of[node]) visit(from);
  }

  std::vector<std::vector<Node>> of;
};

// By the definition: no path from the root leads to `node` without passing `dominator`.
bool is_on_every_path(const Predecessors& graph, Node dominator, Node node) {
  std::vector<bool> seen(graph.size());
  for (std::vector<Node> pending = {node}; !pending.empty();) {
    const Node at = pending.back();
    pending.pop_back();
    if (at == dominator || seen[at]) continue;
    if (at == 0) return false;
    seen[at] = true;
    pending.insert(pending.end(), graph.of[at].begin(), graph.of[at].end());
  }
  return true;
}

TEST(Dominance, AgreesWithTheDefinitionOnAnyGraph) {
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    const uint32_t size = 2 + random() % 12;
    Predecessors graph{std::vector<std::vector<Node>>(size)};
    for (Node node = 1; node < size; ++node) graph.of[node].push_back(random() % node);
    for (uint32_t extra = random() % size; extra > 0; --extra)
      graph.of[1 + random() % (size - 1)].push_back(random() % size);
    DominatorTree tree;
    tree.build(graph);
    for (Node a = 0; a < size; ++a) {
      for (Node b = 0; b < size; ++b)
        ASSERT_EQ(tree.dominates(a, b), is_on_every_path(graph, a, b));
    }
  }
}

TEST(Dominance, TakesSuccessorsInAnyOrder) {
  std::mt19937 random(11);
  int in_order = 0;
  for (int round = 0; round < 600; ++round) {
    const uint32_t size = 2 + random() % 10;
    Predecessors reversed{std::vector<std::vector<Node>>(size)};
    Digraph graph;
    for (Node from = 0; from < size; ++from) {
      graph.add_node();
      for (uint32_t edges = random() % 4; edges > 0; --edges) {
        const Node to = random() % 4 == 0 ? 1 + random() % (size - 1)
                                          : std::min<Node>(from + 1 + random() % 3, size - 1);
        graph.add_edge(to);
        reversed.of[to].push_back(from);
      }
    }
    graph.finish();
    DominatorTree tree;
    const bool is_in_order = tree.build_from_successors(graph);
    in_order += is_in_order;
    for (Node b = 1; b < size; ++b) {
      const bool is_reached = !is_on_every_path(reversed, kNoNode, b);
      ASSERT_EQ(tree.reaches(b), is_reached);
      ASSERT_TRUE(!is_reached || !is_in_order || tree.parent(b) < b);
      for (Node a = 0; a < size; ++a)
        ASSERT_EQ(tree.dominates(a, b), is_reached && is_on_every_path(reversed, a, b));
    }
  }
  EXPECT_GT(in_order, 100);
  EXPECT_LT(in_order, 550);
}

TEST(Dominance, SettlesAGraphWhosePathsAreFarApart) {
  constexpr Node kLength = 400;
  Predecessors graph{std::vector<std::vector<Node>>(2 * kLength)};
  for (Node node = 1; node < kLength; ++node) graph.of[node] = {node - 1};
  for (Node node = kLength; node < graph.size(); ++node) graph.of[node] = {kLength - 1, 1};
  DominatorTree tree;
  tree.build(graph);
  EXPECT_EQ(tree.parent(graph.size() - 1), 1U);
  EXPECT_EQ(tree.subtree_size(2), kLength - 2);
}

}  // namespace
}  // namespace spur
