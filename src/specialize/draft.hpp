// One variant in the making: a walk that evaluates and prunes, one that marks, and one that copies.
#pragma once

#include "specialize/plan.hpp"

namespace spur::specializing {

class Draft {
 public:
  explicit Draft(const Plan& plan);

  // They all throw Failures.
  void fix(std::span<const SpecValue> values);
  void prune();
  std::vector<uint32_t> write();

 private:
  enum class Fate : uint8_t {
    Gone,
    Stub,  // Never runs, but a merge instruction or a folded branch still names it.
    Reached,
  };
  struct Flow {
    BlockId taken;  // The only successor that is left, or 0 for all of them.
    BlockId head;   // The block that it has become part of, which may be itself.
    uint32_t entries;
    Fate fate;
    bool is_declared;   // By a merge instruction that stays.
    bool is_dissolved;  // Its own merge instruction goes.
  };

  // Values; draft_values.cpp.
  bool has(NodeId id, uint8_t states) const { return (states_.data()[id] & states) != 0; }
  NodeId resolved(NodeId id) const {
    return stand_ins_.data()[id] != 0 ? stand_ins_.data()[id] : id;
  }
  uint64_t* lanes_of(NodeId id) { return lanes_.data() + plan_.nodes[id].place; }
  std::optional<uint64_t> splat_of(NodeId id);
  bool is_negative(NodeId id);
  bool guard_allows(NodeId guarded, NodeId constant);
  void settle(NodeId id);
  bool replace(NodeId id, NodeId value);
  void run(const Step& step);
  void merge_inputs(const Step& phi);
  void short_circuit(const Step& step);
  void extract(const Step& step);
  void gather(const Step& step);
  void compute(const Step& step);

  // Control flow; draft_flow.cpp.
  bool has_edge(BlockId from, BlockId to) const {
    const Flow& flow = flows_.data()[from];
    return flow.fate == Fate::Reached && (flow.taken == 0 || flow.taken == to);
  }
  BlockId block_of_label(uint32_t id) const { return plan_.nodes[plan_.node_of_id[id]].place; }
  BlockId successor_for(const Block& block, NodeId selector);
  bool ends_in_jump(BlockId id) const;
  bool leaves_in_one_line(BlockId header, BlockId merge) const;
  void close_selection(BlockId header, BlockId merge);
  void follow_branch(BlockId id);
  void declare(BlockId id);
  void join_blocks();

  // The result; draft_output.cpp.
  bool is_live(NodeId id) const { return (states_.data()[id] & (kWanted | kDropped)) == kWanted; }
  bool is_reached(NodeId id) const {
    return flows_.data()[plan_.nodes[id].block].fate == Fate::Reached;
  }
  template <typename Mark>
  void mark_inputs(NodeId id, Mark&& mark);
  void mark_live();
  bool check_demands();
  uint32_t id_of(NodeId value) const { return plan_.words[plan_.nodes[value].first_word + 2]; }
  uint32_t label_of(BlockId id) const { return plan_.words_of(plan_.blocks[id].label)[1]; }
  void put(Op op, std::initializer_list<uint32_t> operands);
  void put_nodes(NodeId first, NodeId end);
  void put_node(NodeId id);
  void put_constant(NodeId id);
  void put_phi(NodeId id);
  void put_decided_branch(NodeId id);
  void put_stub(BlockId id);
  void put_entry_point(NodeId id);

  const Plan& plan_;
  Vec<uint8_t, 1024> states_;
  Vec<NodeId, 512> stand_ins_;
  Vec<uint64_t, 128> lanes_;
  Vec<Flow, 64> flows_;
  Vec<NodeId, 64> hoisted_;  // The instructions of functions that have become constants.
  uint32_t* out_ = nullptr;
};

}  // namespace spur::specializing
