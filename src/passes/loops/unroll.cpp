// A copy is made for each trip in which the test stays. The original blocks become the trip that
// leaves, so what follows the loop already uses the right values.
#include "passes/loops/unroll.hpp"

#include "analysis/inst_effects.hpp"
#include "analysis/trip_count.hpp"
#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/cloner.hpp"
#include "edit/values.hpp"
#include "fold/folder.hpp"
#include "ir/builder.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxTrips = 4096;
constexpr uint32_t kMaxUnrolledSize = 1 << 17;

bool is_marked(Block block) {
  if (!block.is_loop_header()) return false;
  const uint32_t control = block.merge().word(2);
  return has_any(control, LoopControlMask::Unroll) &&
         !has_any(control, LoopControlMask::DontUnroll);
}

class Unroller {
 public:
  Unroller(Block header, TripCount trips, const Cfg& cfg)
      : cfg_(cfg),
        module_(header.module()),
        header_(header),
        merge_(header.merge_block()),
        continue_target_(header.continue_target()),
        latch_(cfg.predecessors(header).front()),
        blocks_(cfg.construct_blocks(header)),
        trips_(trips),
        has_breaks_(cfg.predecessors(merge_).size() > 1),
        has_continues_(find_continues()) {}

  bool run() {
    if (!has_plain_shape() || uint64_t{size()} * trips_.stays > kMaxUnrolledSize) return false;
    if (has_breaks_ && !route_results_through_phis()) return false;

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

    Cloner cloner(module_);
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

  bool find_continues() const {
    if (continue_target_ == header_) return false;
    const std::span<const Block> sources = cfg_.predecessors(continue_target_);
    if (sources.size() != 1) return true;
    return sources[0] != header_ && (cfg_.construct(sources[0]) != header_ || sources[0].merge());
  }

  bool has_plain_shape() const {
    // Both would need a construct, and one cannot break out of two.
    if (has_breaks_ && has_continues_) return false;
    if (cfg_.predecessors(header_).size() != 2 || (has_breaks_ && merge_.is_loop_header()))
      return false;
    if (has_continues_ &&
        (continue_target_.is_loop_header() || cfg_.header_merging_at(continue_target_)))
      return false;
    const Terminator branch = header_.terminator();
    return branch.is_jump() || branch.if_true() == merge_ || branch.if_false() == merge_;
  }

  uint32_t size() const {
    uint32_t count = 0;
    for (const Block block : blocks_) {
      for (const Inst inst : block.insts()) count += inst.has(Trait::DebugInfo) ? 0 : 1;
    }
    return count;
  }

  // Blocks of a neighbouring loop's copies have no index.
  bool is_inside(Block block) const {
    return Cfg::index(block) - Cfg::index(header_) < blocks_.size();
  }

  bool is_outside_use(Use use) const {
    const auto phi = use.user().as<Phi>();
    return !is_inside(phi ? phi.predecessor(Phi::input_of(use)) : use.user().block());
  }

  // Any trip may be the one that leaves, so each value that is used later needs a phi.
  bool route_results_through_phis() {
    Vec<Inst> results;
    for (const Block block : blocks_) {
      if (!cfg_.dominates(block, merge_)) continue;
      for (const Inst inst : block.insts()) {
        bool is_result = false;
        for (const Use use : inst.uses()) is_result |= is_outside_use(use);
        if (is_result && !can_pass_through_phi(inst.type())) return false;
        if (is_result) results.push_back(inst);
        for (const Use use : inst.debug_uses()) {
          if (is_outside_use(use)) use.user().erase();
        }
      }
    }
    for (const Inst result : results) {
      const Phi phi = add_phi(merge_, result.type());
      copy_value_decorations(result, phi);
      for (const Use use : result.uses()) {
        if (is_outside_use(use)) use.set(phi);
      }
      for (const Block source : cfg_.predecessors(merge_)) phi.add_input(result, source);
    }
    return true;
  }

  void collect_break_inputs() {
    for (const Phi phi : merge_.phis()) {
      for (uint32_t input = 0; input < phi.input_count(); ++input) {
        const Block source = phi.predecessor(input);
        if (source != trips_.test && is_inside(source))
          break_inputs_.push_back({phi, phi.value(input), source});
      }
    }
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

    const Terminator test = cloner[trips_.test].terminator();
    test.rewrite(Op::Branch, {test.if_true() == merge_ ? test.if_false() : test.if_true()});
    if (has_continues_) open_one_trip_loop(start, cloner[continue_target_]);
    return cloner[latch_];
  }

  static void retarget(Block block, Block from, Block to) {
    const Terminator branch = block.terminator();
    for (uint32_t i = 0; i < branch.operand_count(); ++i) {
      if (branch.is_id(i) && branch.operand(i) == from) branch.set_operand(i, to);
    }
  }

  void finish_with_original() {
    for (const Carried& carried : carried_) carried.phi.replace_with(carried.value);
    remove_phi_inputs_from(trips_.test, merge_);
    trips_.test.terminator().rewrite(Op::Branch, {merge_});
    if (has_continues_ && Cfg::index(trips_.test) >= Cfg::index(continue_target_))
      open_one_trip_loop(header_, continue_target_);
  }

  const Cfg& cfg_;
  Module& module_;
  Block header_;
  Block merge_;
  Block continue_target_;
  Block latch_;
  std::span<const Block> blocks_;
  TripCount trips_;
  bool has_breaks_;
  bool has_continues_;
  Vec<Carried> carried_;
  Vec<BreakInput> break_inputs_;
};

}  // namespace

bool unroll_marked_loops(Function function) {
  const Features& features = function.module().features;
  if (!function.entry().next() || !function.module().may_contain(Op::LoopMerge) ||
      !features.is_structured())
    return false;
  const Cfg& cfg = Cfg::of(function);
  // Last to first, so the snapshot stays true of every loop that does not hold an unrolled one.
  uint32_t first_changed = cfg.size();
  for (uint32_t index = cfg.size(); index-- > 0;) {
    const Block header = cfg.order()[index];
    if (!is_marked(header) || !cfg.is_reachable(header)) continue;
    if (Cfg::index(header.merge_block()) > first_changed) continue;
    const std::optional<TripCount> trips =
        count_trips(header, cfg, kMaxTrips, fold::evaluate_integer);
    if (trips && Unroller(header, *trips, cfg).run()) first_changed = index;
  }
  if (first_changed == cfg.size()) return false;
  remove_unreachable_blocks(function);
  dissolve_trivial_constructs(function);
  sort_blocks(function);
  return true;
}

}  // namespace spur::passes
