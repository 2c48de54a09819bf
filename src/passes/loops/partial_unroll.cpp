// The body is repeated inside the loop, exits and all, so no trip count is needed. Where one is
// known, only the copy that makes the last trip keeps its test.
#include "passes/loops/partial_unroll.hpp"

#include <algorithm>

#include "analysis/scalar_evolution.hpp"
#include "edit/blocks.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "passes/loops/loop_edits.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// In all copies but the last, a `continue` becomes a break from a switch around the copy.
bool continues_can_become_breaks(const Loop& loop) {
  const Block target = loop.continue_target;
  if (loop.header.module().features.reconverges_maximally || target.is_loop_header() ||
      loop.cfg.header_merging_at(target))
    return false;
  return std::ranges::all_of(loop.cfg.predecessors(target), [&](Block source) {
    return source == loop.header ||
           (loop.cfg.breakable(source) == loop.header && !source.terminator().is_switch());
  });
}

bool has_plain_shape(const Loop& loop) {
  const Terminator branch = loop.header.terminator();
  if (!branch.is_jump() && !one_of(loop.merge, branch.if_true(), branch.if_false())) return false;
  if (loop.latch != loop.header && (loop.continue_target == loop.header || loop.latch.merge()))
    return false;
  return loop.is_self_contained() && (!loop.has_continues() || continues_can_become_breaks(loop));
}

class PartialUnroller {
 public:
  explicit PartialUnroller(const Loop& loop)
      : loop_(loop), cloner_(loop.header.module()), has_continues_(loop.has_continues()) {}

  void run(uint32_t factor, Block test, std::optional<int64_t> trips) {
    route_results_through_phis(loop_);
    separate_body(test);
    for (uint32_t i = 1; i < factor; ++i) add_copy();
    close_loop();
    for (uint32_t i = 0; i < factor; ++i) {
      if (trips && i != *trips % factor) remove_test(copies_[i].test);
      if (i + 1 < factor) link(copies_[i], copies_[i + 1]);
    }
  }

 private:
  struct Copy {
    Block start;
    Block test;
    Block continue_target;
    Block latch;
  };
  struct Input {
    Phi phi;
    Inst value;
    Block source;
  };

  // Leaves only the phis in the header.
  void separate_body(Block test) {
    const Block header = loop_.header;
    const Block start = split_block_before(header.first_ordinary());
    const auto moved = [&](Block block) { return block == header ? start : block; };
    copies_.push_back({start, moved(test), header.continue_target(), moved(loop_.latch)});
    body_.push_back(start);
    body_.append(loop_.blocks.subspan(1));
    for (const Phi phi : header.phis())
      carried_.push_back({phi, phi.value_from(copies_[0].latch), copies_[0].latch});
    for (const Phi phi : loop_.merge.phis()) {
      for (uint32_t i = 0; i < phi.input_count(); ++i)
        results_.push_back({phi, phi.value(i), phi.predecessor(i)});
    }
  }

  void add_copy() {
    Vec<Inst> values;
    for (const Input& input : carried_) values.push_back(cloner_[input.value]);
    for (uint32_t i = 0; i < values.size(); ++i) cloner_.map(carried_[i].phi, values[i]);
    cloner_.clone_blocks(body_, copies_.back().latch);
    for (const Input& input : results_)
      input.phi.add_input(cloner_[input.value], cloner_[input.source]);
    const Copy first = copies_[0];
    copies_.push_back({cloner_[first.start], cloner_[first.test], cloner_[first.continue_target],
                       cloner_[first.latch]});
  }

  void close_loop() {
    for (const Input& input : carried_) {
      const uint32_t back = input.phi.predecessor(0) == input.source ? 0 : 1;
      input.phi.set_input(back, cloner_[input.value], copies_.back().latch);
    }
    loop_.header.merge().set_operands(
        {loop_.merge, copies_.back().continue_target, literal(LoopControlMask::DontUnroll)});
  }

  void remove_test(Block test) const {
    const Terminator branch = test.terminator();
    const Block next = branch.arm(branch.if_true() != loop_.merge);
    const Inst condition = branch.selector();
    remove_phi_inputs_from(test, next);
    branch.rewrite(Op::Branch, {next});
    erase_if_unused(condition);
  }

  void link(const Copy& copy, const Copy& next) const {
    retarget(copy.latch, loop_.header, next.start);
    if (!has_continues_) return;
    const Block inside = split_block_before(copy.start.first());
    open_breakable_region(copy.start, inside, copy.continue_target);
  }

  const Loop& loop_;
  Cloner cloner_;
  bool has_continues_;
  Vec<Block> body_;
  Vec<Copy> copies_;
  Vec<Input> carried_;
  Vec<Input> results_;
};

bool unroll(const Loop& loop, uint32_t factor, GrowthBudget& budget) {
  if (!is_marked_for_unrolling(loop.header) || !is_small(loop) || !has_plain_shape(loop) ||
      !can_route_results(loop))
    return false;
  const std::optional<LoopTest> test = loop.leading_test();
  const std::optional<int64_t> trips = test ? constant_trips(loop, *test) : std::nullopt;
  if (trips && *trips < factor) factor = static_cast<uint32_t>(*trips);
  if (factor < 2) return false;
  if (!budget.spend_on(loop, factor - 1))
    return refuse_unrolling(loop, budget.left(), "more instructions");
  PartialUnroller(loop).run(factor, test ? test->block : loop.header, trips);
  return true;
}

}  // namespace

bool unroll_partially(Function function, uint32_t factor) {
  if (!has_structured_loops(function)) return false;
  GrowthBudget budget(function);
  return run_rounds([&] {
    const auto edit = [&](const Loop& loop) { return unroll(loop, factor, budget); };
    if (!edit_disjoint_loops(function, edit)) return false;
    sort_blocks(function);
    return true;
  });
}

}  // namespace spur::passes
