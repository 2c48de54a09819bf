// Decides which ids of two modules stand for the same thing.
#pragma once

#include "inspect/diff/fingerprints.hpp"

namespace spur::inspect {

// One to one. A node without a counterpart has kNoNode.
struct Matching {
  std::vector<Node> of_left;
  std::vector<Node> of_right;
  bool operator==(const Matching&) const = default;
};

// Modules that differ only in their numbering match completely.
Matching match_ids(Fingerprints& left, Fingerprints& right);

}  // namespace spur::inspect
