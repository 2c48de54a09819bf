// Describes each instruction of a module by hashes that do not depend on how its ids are numbered.
#pragma once

#include <unordered_map>

#include "binary/view.hpp"
#include "inspect/diff/alignment.hpp"
#include "spur/inspect.hpp"

namespace spur::inspect {

// An instruction's index. Ids that are used but never defined are numbered after the instructions.
using Node = uint32_t;
inline constexpr Node kNoNode = UINT32_MAX;

// Only nodes of one kind can be each other's counterparts.
enum class NodeKind : uint8_t { Undefined, Type, Constant, Global, Function, Label, Local };

class Fingerprints {
 public:
  Fingerprints(const binary::View& view, const DiffOptions& options);

  const binary::View& view() const { return view_; }
  uint32_t node_count() const { return static_cast<uint32_t>(kinds_.size()); }
  Node node_of(uint32_t id) const;
  NodeKind kind(Node node) const { return kinds_[node]; }
  // What the instruction's ids name, its type first and its result left out.
  std::span<const Node> operands(Node inst) const {
    return {operands_.data() + first_operand_[inst], operands_.data() + first_operand_[inst + 1]};
  }
  // A decoration that the options keep out of the matching.
  bool is_ignored(Node inst) const;

  // What comes before the first function.
  Range declarations() const { return declarations_; }
  // Each runs up to the next.
  std::span<const Range> functions() const { return functions_; }
  // `inst` must not be a declaration.
  Range function_of(Node inst) const;

  // `identities` has a key, the same in both modules, for each node whose counterpart is known.
  // The first fills `typed`, `history`, `recent_history` and `future`, the second `inputs`.
  void describe_data_flow(std::span<const Key> identities);
  void describe_inputs(std::span<const Key> identities);

  // Each has a key per node.
  std::vector<Key> opcode;
  std::vector<Key> shape;           // The opcode and the literals.
  std::vector<Key> entry_point;     // The stages and names under which a function is one.
  std::vector<Key> name;            // From OpName and LinkageAttributes.
  std::vector<Key> slot;            // The binding, location, built-in or specialization id.
  std::vector<Key> annotations;     // All names and decorations.
  std::vector<Key> typed;           // The shape and the type.
  std::vector<Key> inputs;          // The shape and the operands.
  std::vector<Key> recent_history;  // All that it is computed from, a few steps back.
  std::vector<Key> history;         // All that it is computed from.
  std::vector<Key> future;          // All that is computed from it.

 private:
  void read(const binary::InstView& inst);
  void read_annotation(Node inst);
  NodeKind kind_of(Op op) const;
  void trace_history(std::span<const Key> identities);
  void trace_recent_history(std::span<const Key> identities);
  void trace_future();
  uint32_t inst_count() const { return static_cast<uint32_t>(view_.instructions().size()); }
  bool is_local(Node node) const { return kinds_[node] >= NodeKind::Label; }

  const binary::View& view_;
  const DiffOptions& options_;
  std::unordered_map<uint32_t, Node> undefined_;
  std::vector<NodeKind> kinds_;
  std::vector<uint32_t> first_operand_;
  std::vector<Node> operands_;
  Range declarations_{0, 0};
  std::vector<Range> functions_;
};

}  // namespace spur::inspect
