#include "passes/control/mode_tree.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"

namespace spur::passes {

using namespace ir;

// Copying takes longer than reading, so a level must save several readings.
constexpr size_t kRangesPerNode = 8;

ModeTree::Node::Node(Function code, const fold::Folder& folder, std::span<const uint64_t> values)
    : function(code),
      specializer(code, folder),
      size(code_size(code)),
      modes(values),
      children(kRangesPerNode) {}

ModeTree::ModeTree(Function function, const fold::Folder& folder) : folder_(folder) {
  find_modes(function);
  nodes_.push_back(std::make_unique<Node>(function, folder, modes_));
}

void ModeTree::find_modes(Function function) {
  std::vector<std::vector<uint64_t>> constants(function.signature().operand_count() - 1);
  for (const Use use : function.uses()) {
    const auto call = use.user().as<Call>();
    if (!call || call.argument_count() != constants.size()) continue;
    for (uint32_t i = 0; i < constants.size(); ++i) {
      const auto constant = call.argument(i).as<Constant>();
      if (constant && constant.type().is_int()) constants[i].push_back(constant.bits());
    }
  }
  for (uint32_t i = 0; i < constants.size(); ++i) {
    std::vector<uint64_t>& values = constants[i];
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    if (values.size() <= modes_.size()) continue;
    modes_ = std::move(values);
    parameter_ = i;
  }
}

CalleePart ModeTree::specialize(Call call) {
  CalleePart part;
  Node* node = nodes_.front().get();
  const auto mode = modes_.empty() ? Constant() : call.argument(parameter_).as<Constant>();
  while (mode) {
    Node& next = descend(*node, mode.bits(), part);
    if (&next == node) break;
    node = &next;
  }
  part.function = node->specializer.specialize(call);
  part.instructions_read += node->size;
  return part;
}

ModeTree::Node& ModeTree::descend(Node& node, uint64_t mode, CalleePart& part) {
  const size_t width = (node.modes.size() + kRangesPerNode - 1) / kRangesPerNode;
  const auto found = std::ranges::lower_bound(node.modes, mode);
  if (width < kRangesPerNode || found == node.modes.end() || *found != mode) return node;

  const size_t range = static_cast<size_t>(found - node.modes.begin()) / width;
  Node*& child = node.children[range];
  if (child) return *child;
  std::span<const uint64_t> modes = node.modes.subspan(range * width);
  modes = modes.first(std::min(width, modes.size()));
  const Function narrowed =
      node.specializer.narrow(parameter_, {modes.front(), modes.back()}, node.size / 4);
  part.instructions_read += node.size;
  if (!narrowed) return *(child = &node);
  child = nodes_.emplace_back(std::make_unique<Node>(narrowed, folder_, modes)).get();
  part.instructions_read += child->size;
  return *child;
}

void ModeTree::discard() {
  for (size_t i = 1; i < nodes_.size(); ++i) nodes_[i]->function.erase();
  nodes_.clear();
}

}  // namespace spur::passes
