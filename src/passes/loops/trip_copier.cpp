// A copy is made for each trip in which the test stays. The original blocks become the trip that
// leaves, so what follows the loop already uses the right values.
//
// Breaks need a construct around all trips, and continues one around each. No branch can leave
// both, so where a loop has both, its breaks go the way of the continues with a flag, and leave
// from there.
#include "passes/loops/trip_copier.hpp"

#include "analysis/nesting.hpp"
#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/ssa_repair.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "passes/loops/loop_edits.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Such a test needs no construct once it is a jump.
bool is_plain_test(const Loop& loop, TripBound trips) {
  const Block test = trips.test.block;
  return trips.is_exact && trips.test.way_out() == loop.merge &&
         (test == loop.header || (loop.cfg.construct(test) == loop.header && !test.merge()));
}

bool has_breaks(const Loop& loop, TripBound trips) {
  return !is_plain_test(loop, trips) || loop.cfg.predecessors(loop.merge).size() > 1;
}

// Only a loop header may branch two ways into the body with no selection.
bool forks_at_header(const Loop& loop) {
  const Terminator branch = loop.header.terminator();
  return branch.is_conditional() && !one_of(loop.merge, branch.if_true(), branch.if_false());
}

class Unroller {
 public:
  // Adds to `decided` the blocks whose branches it leaves with a constant condition.
  Unroller(const Loop& loop, TripBound trips, InstSet& decided)
      : loop_(loop),
        module_(loop.header.module()),
        header_(loop.header),
        merge_(loop.merge),
        body_end_(loop.continue_target),
        latch_(loop.latch),
        trips_(trips),
        decided_(decided),
        is_plain_(is_plain_test(loop, trips)),
        has_breaks_(has_breaks(loop, trips)),
        has_continues_(loop.has_continues() || forks_at_header(loop)) {
    blocks_.append(loop.blocks);
  }

  void run() {
    // Any trip may be the one that leaves.
    if (has_breaks_) route_results_through_phis(loop_);
    if (has_breaks_ && has_continues_) funnel_breaks();

    const Block entry = insert_block_before(header_, loop_.cfg);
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

    Cloner cloner(module_);
    for (uint32_t trip = 0; trip < trips_.stays; ++trip) previous = add_trip(cloner, previous);
    finish_with_original();
  }

  // The new paths through the funnel pass by definitions.
  bool breaks_dominance() const { return static_cast<bool>(funnel_); }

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

  Vec<Block> sources_of(Block target) const {
    Vec<Block> sources;
    InstSet seen(module_);
    for (const Use use : target.uses()) {
      if (use.user().as<Terminator>() && seen.insert(use.user()))
        sources.push_back(use.user().block());
    }
    return sources;
  }

  // The blocks before the continue target that branch to the merge block, and not to both.
  Vec<Block> separate_breaks() {
    Vec<Block> breaks;
    for (Block source : sources_of(merge_)) {
      if (!loop_.contains(source) || Cfg::index(source) >= Cfg::index(body_end_)) continue;
      bool continues = false;
      source.terminator().for_each_successor([&](Block next) { continues |= next == body_end_; });
      if (continues) source = split_edge_to_merge(source);
      breaks.push_back(source);
    }
    return breaks;
  }

  Block split_edge_to_merge(Block source) {
    const Block between = source.function().add_block_after(source);
    Builder::at_end(between, source.last().location()).jump(merge_);
    retarget(source, merge_, between);
    for (const Use use : source.uses()) {
      if (use.user().is(Op::Phi) && use.user().block() == merge_) use.set(between);
    }
    blocks_.push_back(between);
    return between;
  }

  void funnel_breaks() {
    const Vec<Block> breaks = separate_breaks();
    if (breaks.empty()) return;
    const Vec<Block> continues = sources_of(body_end_);
    funnel_ = insert_block_before(body_end_, loop_.cfg);
    blocks_.push_back(funnel_);
    InstSet is_break(module_);
    for (const Block source : breaks) {
      add_undefined_inputs(funnel_, source);
      retarget(source, merge_, funnel_);
      is_break.insert(source);
    }
    for (const Phi phi : merge_.phis()) {
      const Phi result = add_phi(funnel_, phi.type());
      copy_value_decorations(phi, result);
      for (const Block source : continues) result.add_input(module_.undef(phi.type()), source);
      for (uint32_t input = phi.input_count(); input-- > 0;) {
        if (!is_break.contains(phi.predecessor(input))) continue;
        result.add_input(phi.value(input), phi.predecessor(input));
        phi.remove_input(input);
      }
      phi.add_input(result, funnel_);
    }
    const Phi leaves = add_phi(funnel_, module_.bool_type());
    for (const Block source : continues) leaves.add_input(module_.bool_constant(false), source);
    for (const Block source : breaks) leaves.add_input(module_.bool_constant(true), source);
    funnel_.terminator().rewrite(Op::BranchConditional, {leaves, merge_, body_end_});
    body_end_ = funnel_;
    is_plain_ = false;
  }

  void collect_break_inputs() {
    for (const Phi phi : merge_.phis()) {
      for (uint32_t input = 0; input < phi.input_count(); ++input) {
        const Block source = phi.predecessor(input);
        if (is_plain_ && source == trips_.test.block) continue;
        if (source == funnel_ || loop_.contains(source))
          break_inputs_.push_back({phi, phi.value(input), source});
      }
    }
  }

  void decide(Block block, bool condition) {
    block.terminator().set_selector(module_.bool_constant(condition));
    decided_.insert(block);
  }

  // `previous` branches to the original header. Returns the copy's latch, which then does.
  Block add_trip(Cloner& cloner, Block previous) {
    cloner.clone_blocks(blocks_, Block(header_.previous()));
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

    const Terminator test = cloner[trips_.test.block].terminator();
    if (is_plain_) {
      test.rewrite(Op::Branch, {test.arm(!trips_.test.leaves_on_true)});
    } else if (trips_.is_exact) {
      decide(test.block(), !trips_.test.leaves_on_true);
    }
    if (has_continues_) open_one_trip_loop(start, cloner[body_end_]);
    return cloner[latch_];
  }

  void finish_with_original() {
    for (const Carried& carried : carried_) carried.phi.replace_with(carried.value);
    const Block test = trips_.test.block;
    const bool ends_body = Cfg::index(test) >= Cfg::index(loop_.continue_target);
    if (is_plain_ || test == latch_) {
      remove_phi_inputs_from(test, merge_);
      test.terminator().rewrite(Op::Branch, {merge_});
    } else {
      decide(test, trips_.test.leaves_on_true);
      if (funnel_ && !ends_body) decide(funnel_, true);
      remove_phi_inputs_from(latch_);
      latch_.terminator().rewrite(Op::Unreachable, {});
    }
    if (has_continues_ && (ends_body || !is_plain_)) open_one_trip_loop(header_, body_end_);
  }

  const Loop& loop_;
  Module& module_;
  Block header_;
  Block merge_;
  Block body_end_;  // Where the continues lead.
  Block latch_;
  Block funnel_;
  TripBound trips_;
  InstSet& decided_;
  bool is_plain_;
  bool has_breaks_;
  bool has_continues_;
  Vec<Block> blocks_;
  Vec<Carried> carried_;
  Vec<BreakInput> break_inputs_;
};

}  // namespace

bool TripCopier::is_at_nesting_limit() {
  if (!deepest_nesting_) deepest_nesting_ = deepest_nesting(function_);
  return *deepest_nesting_ >= kMaxNesting;
}

bool TripCopier::can_copy(const Loop& loop, TripBound trips) {
  const Block continue_target = loop.continue_target;
  if ((loop.has_continues() || forks_at_header(loop)) &&
      (continue_target.is_loop_header() || loop.cfg.header_merging_at(continue_target)))
    return false;
  if (!has_breaks(loop, trips)) return true;
  // Two constructs then stand where one stood.
  if ((loop.has_continues() || forks_at_header(loop)) && is_at_nesting_limit())
    return refuse_unrolling(loop, kMaxNesting, "nested constructs");
  return !loop.merge.is_loop_header() && can_route_results(loop, allows_illegal_phis_);
}

bool TripCopier::commit() {
  if (loops_.empty()) return false;
  InstSet decided(function_.module());
  bool breaks_dominance = false;
  for (const auto& [loop, trips] : loops_) {
    Unroller unroller(loop, trips, decided);
    unroller.run();
    breaks_dominance |= unroller.breaks_dominance();
  }
  fold_decided_branches(function_, decided);
  if (breaks_dominance) repair_dominance(function_);
  dissolve_trivial_constructs(function_);
  sort_blocks(function_);
  return true;
}

}  // namespace spur::passes
