// Specializes a function that many calls give different constants, without reading all of it for
// each. The constants are sorted into ranges, and the function is narrowed to each range in turn,
// so N calls of a function of N modes take N log N time.
#pragma once

#include <memory>
#include <vector>

#include "passes/control/inline.hpp"
#include "passes/control/specializer.hpp"

namespace spur::passes {

class ModeTree {
 public:
  // Serves as long as the function does not change.
  ModeTree(ir::Function function, const fold::Folder& folder);

  CalleePart specialize(ir::Call call);
  // Erases the narrowed functions, after which the tree must not be used.
  void discard();

 private:
  struct Node {
    Node(ir::Function code, const fold::Folder& folder, std::span<const uint64_t> values);

    ir::Function function;
    Specializer specializer;
    uint64_t size;
    std::span<const uint64_t> modes;
    std::vector<Node*>
        children;  // Null until asked for; the node itself if narrowing gains little.
  };

  void find_modes(ir::Function function);
  Node& descend(Node& node, uint64_t mode, CalleePart& part);

  const fold::Folder& folder_;
  uint32_t parameter_ = 0;       // The one that gets the most distinct constants.
  std::vector<uint64_t> modes_;  // Those constants, sorted.
  std::vector<std::unique_ptr<Node>> nodes_;
};

}  // namespace spur::passes
