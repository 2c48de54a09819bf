// Both loops keep all the control flow and what it is computed from. The rest falls into strands
// that share no value; the earlier strands go to a copy that runs first.
#include "passes/loops/fission.hpp"

#include <numeric>

#include "analysis/dependence.hpp"
#include "analysis/inst_effects.hpp"
#include "analysis/memory.hpp"
#include "analysis/register_pressure.hpp"
#include "edit/blocks.hpp"
#include "edit/values.hpp"
#include "passes/loops/loop_edits.hpp"

namespace spur::passes {
namespace {

using namespace ir;

class Fission {
 public:
  Fission(const Loop& loop, std::span<const LoopAccess> accesses)
      : loop_(loop),
        accesses_(accesses),
        shared_(loop.header.module()),
        position_(loop.header.module()) {}

  // False if no split keeps the order of dependent accesses and gives both loops work.
  bool plan(int64_t trips) {
    find_shared();
    join_by_values();
    return join_by_memory(trips) && choose_cut();
  }

  void apply() {
    forget_trip_hints(loop_.header);
    Vec<Inst> everything;
    loop_.for_each_inst([&](Inst inst) { everything.push_back(inst); });
    Cloner copy(loop_.header.module());
    copy_loop_ahead(loop_, copy);
    Vec<Inst> doomed;
    for (const Inst inst : members_) {
      const bool goes_first = strand_of(inst) < cut_;
      doomed.push_back(goes_first ? inst : copy[inst]);
      if (goes_first) hand_over_results(inst, copy[inst]);
    }
    for (const Inst inst : doomed) {
      for (const Use use : inst.debug_uses()) use.user().erase();
    }
    erase_all(doomed);
    for (const Inst inst : everything) {
      erase_if_unused(inst);
      erase_if_unused(copy[inst]);
    }
  }

 private:
  // `source` must run before `sink`.
  struct Order {
    Inst source;
    Inst sink;
  };

  void find_shared() {
    Vec<Inst> pending;
    for (const Block block : loop_.blocks) pending.push_back(block.terminator());
    while (!pending.empty()) {
      const Inst inst = pending.pop();
      if (inst.is(Op::Label) || !loop_.defines(inst) || !shared_.insert(inst)) continue;
      inst.for_each_id([&](Inst operand) { pending.push_back(operand); });
    }
    // What follows from those alone, such as an address, is simply computed twice.
    loop_.for_each_inst([&](Inst inst) {
      if (inst.has(Trait::DebugInfo) || shared_.contains(inst)) return;
      bool follows = !inst.is(Op::Phi) && (effects_of(inst).is_pure() || is_read_only_load(inst));
      inst.for_each_id(
          [&](Inst operand) { follows &= !loop_.defines(operand) || shared_.contains(operand); });
      if (follows) {
        shared_.insert(inst);
      } else {
        members_.push_back(inst);
        position_.set(inst, members_.size());
      }
    });
  }

  // A strand is named by the position of its last member, from 1.
  uint32_t strand_of(Inst inst) {
    uint32_t at = position_[inst];
    while (leaders_[at] != at) at = leaders_[at] = leaders_[leaders_[at]];
    return at;
  }

  void join(Inst a, Inst b) {
    const uint32_t first = strand_of(a);
    const uint32_t second = strand_of(b);
    leaders_[std::min(first, second)] = std::max(first, second);
  }

  void join_by_values() {
    leaders_.resize(members_.size() + 1);
    std::iota(leaders_.begin(), leaders_.end(), 0);
    for (const Inst inst : members_) {
      inst.for_each_id([&](Inst operand) {
        if (position_[operand] != 0) join(inst, operand);
      });
    }
  }

  bool join_by_memory(int64_t trips) {
    for (size_t i = 0; i < accesses_.size(); ++i) {
      for (const LoopAccess& later : accesses_.subspan(i + 1)) {
        const Dependence dependence = dependence_between(accesses_[i], later, trips);
        if (dependence.kind == Dependence::Kind::None) continue;
        const Inst a = accesses_[i].inst;
        const Inst b = later.inst;
        if (shared_.contains(a) || shared_.contains(b)) return false;
        // Within one trip, an inner loop may run them in either order.
        const bool interleaves = dependence.distance == 0 && is_nested(a) && is_nested(b);
        if (dependence.kind == Dependence::Kind::Unknown || interleaves) {
          join(a, b);
        } else {
          orders_.push_back(dependence.distance >= 0 ? Order{a, b} : Order{b, a});
        }
      }
    }
    return true;
  }

  bool is_nested(Inst inst) const {
    return inst.block().is_loop_header() || loop_.cfg.loop(inst.block()) != loop_.header;
  }

  bool has_outcome(Inst inst) const {
    for (const Use use : inst.uses()) {
      if (!loop_.defines(use.user())) return true;
    }
    // A copy of the counter, kept in a variable, is not worth a loop.
    const auto store = inst.as<Store>();
    return store && (loop_.defines(store.pointer()) || !shared_.contains(store.value()));
  }

  // Takes the legal cut that divides the strands with an outcome most evenly.
  bool choose_cut() {
    Vec<bool> has_work(leaders_.size(), false);
    for (const Inst inst : members_) has_work[strand_of(inst)] |= has_outcome(inst);
    Vec<int> crossings(leaders_.size() + 1, 0);
    for (const Order& order : orders_) {
      const uint32_t source = strand_of(order.source);
      const uint32_t sink = strand_of(order.sink);
      if (source <= sink) continue;
      ++crossings[sink + 1];
      --crossings[source + 1];
    }
    std::partial_sum(crossings.begin(), crossings.end(), crossings.begin());
    const int total = std::accumulate(has_work.begin(), has_work.end(), 0);
    int before = 0;
    int best = 0;
    for (uint32_t cut = 0; cut < has_work.size(); before += has_work[cut++]) {
      const int smaller = std::min(before, total - before);
      if (crossings[cut] != 0 || smaller <= best) continue;
      best = smaller;
      cut_ = cut;
    }
    return best > 0;
  }

  void hand_over_results(Inst inst, Inst copy) const {
    const auto hand_over = [&](Uses uses) {
      for (const Use use : uses) {
        if (!loop_.defines(use.user())) use.set(copy);
      }
    };
    hand_over(inst.uses());
    hand_over(inst.debug_uses());
  }

  const Loop& loop_;
  std::span<const LoopAccess> accesses_;
  InstSet shared_;
  Vec<Inst> members_;
  SideTable<uint32_t> position_;
  Vec<uint32_t> leaders_;
  Vec<Order> orders_;
  uint32_t cut_ = 0;
};

bool split(const Loop& loop, uint32_t max_registers, GrowthBudget& budget) {
  if (loop.cfg.loop(loop.header) || !is_small(loop)) return false;
  const std::optional<LoopTest> test = loop.leading_test();
  if (!test || !loop.is_self_contained()) return false;
  const std::optional<RegisterPressure> pressure = register_pressure(loop);
  if (pressure && pressure->peak <= max_registers) return false;
  const auto accesses = reorderable_accesses(loop);
  if (!accesses) return false;
  Fission fission(loop, *accesses);
  if (!fission.plan(most_trips(loop, *test)) || !budget.spend_on(loop, 1)) return false;
  fission.apply();
  return true;
}

}  // namespace

bool split_loops(Function function, uint32_t max_registers) {
  if (!has_structured_loops(function)) return false;
  GrowthBudget budget(function);
  return run_rounds([&] {
    return edit_disjoint_loops(
        function, [&](const Loop& loop) { return split(loop, max_registers, budget); });
  });
}

}  // namespace spur::passes
