// All that a Specializer works out once. It is flat arrays over the optimized module's words, and
// is only read afterwards.
#pragma once

#include "binary/view.hpp"
#include "semantics/operations/numbers.hpp"
#include "specialize/constants.hpp"

namespace spur::specializing {

// One more than an instruction's index. 0 is none.
using NodeId = uint32_t;
// Blocks count from 1 in the order of the words, which is structured order. Block 0 stands for all
// that is outside them, and is always reached.
using BlockId = uint32_t;

struct Range {
  uint32_t first = 0;
  uint32_t count = 0;

  template <typename T>
  std::span<const T> of(const std::vector<T>& all) const {
    return {all.data() + first, count};
  }
};

// Some operands may compute a value that they may not name as a constant.
enum class Guard : uint8_t { None, NotNegative, NoConstant };

// What a variant finds out about a node.
enum State : uint8_t {
  kKnown = 1,     // Its lanes hold its value.
  kPlain = 2,     // It is written as a plain constant.
  kFixed = 4,     // It was given a value.
  kCopied = 8,    // A phi that is written as a copy of its one input.
  kDecided = 16,  // A branch that goes one way.
  kDropped = 32,  // Even if it is wanted.
  kWanted = 64,
  kVerbatim = 128,  // Its words stay as they are.
};

struct Node {
  uint32_t first_word = 0;
  uint16_t word_count = 0;
  Op op = Op::Nop;
  BlockId block = 0;
  // Its type comes first. Only a phi lists labels, and an entry point does not list its interface.
  Range uses;
  // What lives if it does, in a block that is reached: its names and decorations, a function's
  // instructions with effects, a local variable's stores.
  Range followers;
  // A value: where its lanes are kept. A label: its block. An entry point: its interface's first
  // word.
  uint32_t place = 0;
  // Only for the scalars and vectors that can be known. A Boolean is one bit wide.
  uint8_t lanes = 0;
  uint8_t width = 0;
  bool is_signed : 1 = false;
  bool is_non_uniform : 1 = false;
  bool may_vary : 1 = false;  // It may become known, or give way to another value.
  Guard guard = Guard::None;
};

struct Use {
  NodeId node;
  uint32_t word;
};

// An instruction whose value may follow from the constants.
struct Step {
  NodeId node;
  Op op;           // Also of an OpSpecConstantOp or an OpExtInst.
  Range operands;  // Among the uses.
  FloatMode mode;
};

struct Block {
  NodeId label = 0;
  NodeId merge = 0;
  NodeId terminator = 0;
  Range steps;
  Range successors;  // Each once, among the edges.
  Range predecessors;
  BlockId merge_block = 0;
  BlockId continue_target = 0;
  BlockId construct = 0;         // The header of the innermost one around it.
  BlockId merged_selection = 0;  // The header of the selection that ends here.
  BlockId continued_loop = 0;
  bool is_start = false;      // Reached whatever the constants are.
  bool is_decidable = false;  // Its branch may be folded.
  bool may_join = false;      // Nothing leads back to it.
};

struct Overridable {
  uint32_t spec_id;
  NodeId constant;
  NodeId decoration;
};

// If `user` lives and `value` is known, the module may be invalid for it.
struct Demand {
  enum class Kind : uint8_t { ArrayLength, WorkgroupSize, Validation };

  Kind kind;
  NodeId user;
  NodeId value;
};

struct Plan {
  std::span<const uint32_t> words_of(NodeId id) const {
    return {words.data() + nodes[id].first_word, nodes[id].word_count};
  }

  Constants constants;
  TargetEnv env;
  ValidateOptions validation;

  std::vector<uint32_t> words = {};
  std::vector<Node> nodes = {};
  std::vector<NodeId> node_of_id = {};
  std::vector<Use> uses = {};
  std::vector<NodeId> followers = {};
  std::vector<NodeId> roots = {};  // They live if their block is reached.
  std::vector<Step> steps = {};
  std::vector<Block> blocks = {};
  std::vector<BlockId> edges = {};
  std::vector<Overridable> overridables = {};  // In order of SpecId.
  std::vector<Demand> demands = {};
  NodeId first_function = 0;  // One past the last node if there is none.

  // What each variant starts with.
  std::vector<uint8_t> states = {};
  std::vector<uint64_t> lanes = {};
};

// Fills in all that follows `validation`, from a valid module, which it reorders and renumbers.
void fill_plan(Plan& plan, ir::Module& module, const OptimizeOptions& options);

// Two parts of that. They need the nodes, and `inst_of_id` the module that `view` was written from.
void plan_blocks(Plan& plan, const binary::View& view, ir::Module& module);
void plan_values(Plan& plan, const binary::View& view, ir::Module& module,
                 std::span<const ir::Inst> inst_of_id, bool strict_float);

}  // namespace spur::specializing
