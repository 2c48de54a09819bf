#include "passes/memory/phi_budget.hpp"

#include <algorithm>

#include "edit/pointers.hpp"
#include "ir/side_table.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// No variable can need more phi inputs than this.
uint64_t count_joining_edges(const Cfg& cfg) {
  uint64_t edges = 0;
  for (const Block block : cfg.dominator_order()) {
    if (cfg.predecessors(block).size() > 1) edges += cfg.predecessors(block).size();
  }
  return edges;
}

// For each variable, the blocks that write it and those that need its value on entry.
class Accesses {
 public:
  Accesses(std::span<const Variable> variables, const Cfg& cfg)
      : ordinal_(cfg.function().module()), facts_(variables.size()) {
    for (uint32_t i = 0; i < variables.size(); ++i) {
      ordinal_.set(variables[i], i + 1);
      if (variables[i].initializer()) note(variables[i], cfg.function().entry(), true);
    }
    for (const Block block : cfg.dominator_order()) {
      for (const Inst inst : block.insts()) {
        instructions_ += inst.has(Trait::DebugInfo) ? 0 : 1;
        if (const auto load = inst.as<Load>()) note(load.pointer(), block, false);
        if (const auto store = inst.as<Store>()) note(store.pointer(), block, true);
        if (const auto copy = inst.as<CopyMemory>()) {
          note(copy.source(), block, false);
          note(copy.target(), block, true);
        }
      }
    }
  }

  uint64_t instructions() const { return instructions_; }
  uint32_t count(Variable variable) const { return facts_[ordinal_[variable] - 1].accesses; }

  uint32_t measure(Variable variable, SsaBuilder& ssa, uint32_t limit) const {
    const Facts& facts = facts_[ordinal_[variable] - 1];
    if (!facts.is_read_on_entry) return 0;
    ssa.begin(variable.value_type());
    Vec<Block> readers;
    for (uint32_t at = facts.last_event; at != 0; at = events_[at].previous) {
      const Block block(variable.at(events_[at].block));
      events_[at].writes ? ssa.define(block, variable) : readers.push_back(block);
    }
    return ssa.measure(readers, limit);
  }

 private:
  struct Facts {
    uint32_t accesses;
    uint32_t last_event;
    bool is_read_on_entry;
  };
  struct Event {
    Handle block;
    uint32_t previous;
    bool writes;
  };

  void note(Inst pointer, Block block, bool writes) {
    const uint32_t ordinal = ordinal_[variable_behind(pointer)];
    if (ordinal == 0) return;
    Facts& facts = facts_[ordinal - 1];
    ++facts.accesses;
    const auto add = [&](bool is_write) {
      events_.push_back({block.handle(), facts.last_event, is_write});
      facts.last_event = events_.size() - 1;
      facts.is_read_on_entry |= !is_write;
    };
    const auto is_first_in_block = [&] {
      return events_[facts.last_event].block != block.handle();
    };
    // A store to a part keeps the rest.
    if (is_first_in_block() && (!writes || pointer.as<AccessChain>())) add(false);
    if (writes && (is_first_in_block() || !events_[facts.last_event].writes)) add(true);
  }

  SideTable<uint32_t> ordinal_;
  Vec<Facts> facts_;
  Vec<Event> events_ = {Event{}};
  uint64_t instructions_ = 0;
};

}  // namespace

void drop_costly_variables(Vec<Variable>& variables, SsaBuilder& ssa, PhiAllowance allowance) {
  if (variables.empty() || count_joining_edges(ssa.cfg()) * variables.size() <= allowance.shared)
    return;
  const Accesses accesses(variables, ssa.cfg());
  uint64_t left = allowance.shared + allowance.shared_per_instruction * accesses.instructions();
  bool all_fit = true;
  Vec<Variable> cheap;
  for (const Variable variable : variables) {
    const bool must_go = variable.value_type().has(Trait::Opaque, Trait::LogicalPointer);
    const uint64_t own = uint64_t{allowance.per_access} * accesses.count(variable);
    const uint64_t limit = std::min<uint64_t>(own + left, INT32_MAX);
    const uint64_t cost = must_go ? 0 : accesses.measure(variable, ssa, limit);
    if (cost <= own) {
      cheap.push_back(variable);
    } else {
      all_fit &= cost - own <= left;
      left -= std::min(cost - own, left);
    }
  }
  if (!all_fit) variables = std::move(cheap);
}

}  // namespace spur::passes
