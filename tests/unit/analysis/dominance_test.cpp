#include "semantics/dominance.hpp"

#include <gtest/gtest.h>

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
