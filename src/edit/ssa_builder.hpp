// Finds the value of a variable at any block, given the blocks that set it, and creates only the
// phis that an answer needs. The cost per variable follows its definitions, its queries and its
// phis, not the size of the function.
#pragma once

#include "analysis/cfg.hpp"

namespace spur::ir {

class SsaBuilder {
 public:
  explicit SsaBuilder(const Cfg& cfg) : cfg_(cfg) {}

  const Cfg& cfg() const { return cfg_; }

  // Starts on a new variable.
  void begin(Type type);
  // The variable holds `value` at the end of `block`. All calls come before the first query.
  void define(Block block, Inst value);

  // Where no definition reaches, the value is OpUndef.
  Inst value_on_entry(Block block);
  Inst value_on_exit(Block block);
  // Whether value_on_entry() would be a phi. It creates none.
  bool needs_phi(Block block);
  // What value_on_entry() would cost for all of `blocks`, in phi inputs and blocks looked at. It
  // creates nothing, and stops once it is past `limit`. Only begin() may follow.
  uint32_t measure(std::span<const Block> blocks, uint32_t limit);
  // Those created since begin().
  std::span<const Phi> phis() const { return phis_; }

 private:
  // A block that defines the variable or may need a phi for it.
  struct Site {
    Block block;
    // The preorder numbers of the blocks that it dominates.
    uint32_t start;
    uint32_t extent;
    Handle value;
    Handle phi;
    bool merges;
    bool is_measured;
  };
  // A block where definitions meet, which matters only to the blocks under `dominator`, a preorder
  // number.
  struct Join {
    uint32_t dominator;
    uint32_t block;
    bool operator<(const Join& other) const { return dominator < other.dominator; }
  };
  // From this preorder number on, `site` is the nearest one that dominates.
  struct Range {
    uint32_t start;
    uint32_t site;
  };

  void find_frontiers();
  void prepare();
  void follow_frontiers();
  void widen();
  void index_ranges();
  uint32_t site_at(Block block);
  uint32_t nearest_site(Block block) const;
  uint32_t settled_site(Block block);
  uint32_t site_for_entry(Block block, bool& is_own_phi);
  Inst exit_value(uint32_t site);
  Inst phi_of(uint32_t site);
  Inst complete(Inst value);

  const Cfg& cfg_;
  // Dominance frontiers, as lists threaded through one array.
  struct FrontierEntry {
    uint32_t block;
    uint32_t next;
  };
  Vec<uint32_t, 32> first_frontier_;
  Vec<FrontierEntry, 32> frontiers_;

  Type type_;
  bool is_prepared_ = false;
  Vec<Site> sites_;
  uint32_t followed_sites_ = 0;
  uint32_t max_sites_ = 0;
  // Joins whose dominator comes before the horizon wait in a heap until a query leads past them. A
  // variable of an inner block thus costs nothing for the constructs around it.
  uint32_t horizon_ = 0;
  Vec<Join> distant_joins_;
  Vec<uint32_t, 32> site_of_block_;
  Vec<Range> ranges_;
  Vec<Phi> phis_;
  uint32_t completed_phis_ = 0;
};

}  // namespace spur::ir
