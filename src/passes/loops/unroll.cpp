// A copy is made for each trip in which the test stays. The original blocks become the trip that
// leaves, so what follows the loop already uses the right values.
#include "passes/loops/unroll.hpp"

#include "analysis/trip_count.hpp"
#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/cloner.hpp"
#include "fold/folder.hpp"
#include "passes/loops/loop_edits.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxTrips = 4096;
constexpr uint32_t kMaxUnrolledSize = 1 << 17;

bool is_marked(const Loop& loop) {
  return loop.has_control(LoopControlMask::Unroll) &&
         !loop.has_control(LoopControlMask::DontUnroll);
}

class Unroller {
 public:
  Unroller(const Loop& loop, TripCount trips)
      : loop_(loop),
        cfg_(loop.cfg),
        header_(loop.header),
        merge_(loop.merge),
        continue_target_(loop.continue_target),
        latch_(loop.latch),
        trips_(trips),
        has_breaks_(cfg_.predecessors(merge_).size() > 1),
        has_continues_(loop.has_continues()) {}

  bool run() {
    if (trips_.stays > kMaxTrips) return refuse_unrolling(loop_, kMaxTrips, "trips");
    if (uint64_t{loop_.size(kMaxUnrolledSize)} * trips_.stays > kMaxUnrolledSize)
      return refuse_unrolling(loop_, kMaxUnrolledSize, "instructions");
    if (!has_plain_shape()) return false;
    if (has_breaks_) {
      // Any trip may be the one that leaves.
      if (!can_route_results(loop_)) return false;
      route_results_through_phis(loop_);
    }

    const Block entry = insert_block_before(header_, cfg_);
    Block previous = entry;
    if (has_breaks_) {
      previous = split_block_before(entry.terminator());
      open_one_trip_loop(split_block_before(entry.terminator()), merge_);
    }
    header_.merge().erase();
    for (const Phi phi : header_.phis())
      carried_.push_back({phi, phi.value_from(previous), phi.value_from(latch_)});
    for (const Carried& carried : carried_) carried.phi.set_operands({});
    collect_break_inputs();

    Cloner cloner(header_.module());
    for (uint32_t trip = 0; trip < trips_.stays; ++trip) previous = add_trip(cloner, previous);
    finish_with_original();
    return true;
  }

 private:
  struct Carried {
    Phi phi;
    Inst value;  // At the start of the next trip to be made.
    Inst next;   // In the original blocks.
  };
  struct BreakInput {
    Phi phi;
    Inst value;
    Block source;
  };

  bool has_plain_shape() const {
    // Both would need a construct, and one cannot break out of two.
    if (has_breaks_ && has_continues_) return false;
    if (has_breaks_ && merge_.is_loop_header()) return false;
    if (has_continues_ &&
        (continue_target_.is_loop_header() || cfg_.header_merging_at(continue_target_)))
      return false;
    const Terminator branch = header_.terminator();
    return branch.is_jump() || branch.if_true() == merge_ || branch.if_false() == merge_;
  }

  void collect_break_inputs() {
    for (const Phi phi : merge_.phis()) {
      for (uint32_t input = 0; input < phi.input_count(); ++input) {
        const Block source = phi.predecessor(input);
        if (source != trips_.test && loop_.contains(source))
          break_inputs_.push_back({phi, phi.value(input), source});
      }
    }
  }

  // `previous` branches to the original header. Returns the copy's latch, which then does.
  Block add_trip(Cloner& cloner, Block previous) {
    cloner.clone_blocks(loop_.blocks, Block(header_.previous()));
    const Block start = cloner[header_];
    retarget(previous, header_, start);
    retarget(cloner[latch_], start, header_);
    for (const Carried& carried : carried_) {
      cloner[carried.phi].replace_with(carried.value);
      cloner.map(carried.phi, carried.value);
    }
    for (Carried& carried : carried_) carried.value = cloner[carried.next];
    for (const BreakInput& input : break_inputs_)
      input.phi.add_input(cloner[input.value], cloner[input.source]);

    const Terminator test = cloner[trips_.test].terminator();
    test.rewrite(Op::Branch, {test.if_true() == merge_ ? test.if_false() : test.if_true()});
    if (has_continues_) open_one_trip_loop(start, cloner[continue_target_]);
    return cloner[latch_];
  }

  void finish_with_original() {
    for (const Carried& carried : carried_) carried.phi.replace_with(carried.value);
    remove_phi_inputs_from(trips_.test, merge_);
    trips_.test.terminator().rewrite(Op::Branch, {merge_});
    if (has_continues_ && Cfg::index(trips_.test) >= Cfg::index(continue_target_))
      open_one_trip_loop(header_, continue_target_);
  }

  const Loop& loop_;
  const Cfg& cfg_;
  Block header_;
  Block merge_;
  Block continue_target_;
  Block latch_;
  TripCount trips_;
  bool has_breaks_;
  bool has_continues_;
  Vec<Carried> carried_;
  Vec<BreakInput> break_inputs_;
};

}  // namespace

bool unroll_marked_loops(Function function) {
  const auto unroll = [](const Loop& loop) {
    if (!is_marked(loop)) return false;
    const std::optional<TripCount> trips =
        count_trips(loop.header, loop.cfg, kMaxTrips, fold::evaluate_integer);
    return trips && Unroller(loop, *trips).run();
  };
  if (!edit_disjoint_loops(function, unroll)) return false;
  remove_unreachable_blocks(function);
  dissolve_trivial_constructs(function);
  sort_blocks(function);
  return true;
}

}  // namespace spur::passes
