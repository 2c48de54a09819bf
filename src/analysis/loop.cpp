#include "analysis/loop.hpp"

#include <algorithm>

#include "analysis/inst_effects.hpp"
#include "analysis/memory.hpp"

namespace spur::ir {
namespace {

bool branches_to(Block block, Block target) {
  const Terminator branch = block.terminator();
  return branch.is_conditional() && one_of(target, branch.if_true(), branch.if_false());
}

bool only_computes(Block block) {
  for (const Inst inst : block.insts()) {
    if (!effects_of(inst).is_pure() && !inst.has(Trait::DebugInfo) && !is_read_only_load(inst))
      return false;
  }
  return true;
}

// `block` dominates the latch.
std::optional<LoopTest> test_at(Block block, const Loop& loop) {
  const Cfg& cfg = loop.cfg;
  const Terminator branch = block.terminator();
  // In a module that was not validated, the two may disagree.
  const bool is_inside = cfg.loop_around(block) == loop.header && loop.contains(block);
  if (!branch.is_conditional() || !is_inside) return std::nullopt;
  const auto stays = [&](Block next) {
    return cfg.dominates(next, loop.latch) &&
           cfg.predecessors(next).size() == (cfg.has_back_edge(next) ? 2 : 1);
  };
  if (stays(branch.if_true()) == stays(branch.if_false())) return std::nullopt;
  return LoopTest{block, stays(branch.if_false())};
}

}  // namespace

std::optional<Loop> Loop::at(Block header, const Cfg& cfg) {
  if (!header.is_loop_header() || !cfg.is_reachable(header) || !cfg.has_back_edge(header) ||
      cfg.predecessors(header).size() != 2 || Cfg::index(header.merge_block()) == Cfg::kNone)
    return std::nullopt;
  return Loop{cfg,
              header,
              header.merge_block(),
              header.continue_target(),
              cfg.predecessors(header).front(),
              cfg.construct_blocks(header)};
}

bool Loop::holds(Use use) const {
  const auto phi = use.user().as<Phi>();
  return phi ? contains(phi.predecessor(Phi::input_of(use))) : defines(use.user());
}

uint32_t Loop::size(uint32_t limit) const {
  uint32_t count = 0;
  for (const Block block : blocks) {
    for (const Inst inst : block.insts()) {
      if (!inst.has(Trait::DebugInfo) && ++count > limit) return count;
    }
  }
  return count;
}

Block Loop::entering_block() const { return cfg.predecessors(header).back(); }

bool has_continue_statements(Block header, const Cfg& cfg) {
  if (header.continue_target() == header || !header.module().features.is_structured()) return false;
  const std::span<const Block> sources = cfg.predecessors(header.continue_target());
  if (sources.size() != 1) return true;
  const Block source = sources.front();
  const bool is_top_level =
      source == header || (cfg.construct(source) == header && !source.merge());
  return !is_top_level ||
         !(source.terminator().is_jump() || branches_to(source, header.merge_block()));
}

bool Loop::has_continues() const { return has_continue_statements(header, cfg); }

bool Loop::is_self_contained() const {
  const auto has_known_sources = [&](Block block) {
    for (const Use use : block.uses()) {
      const Block source = use.user().block();
      if (use.user().as<Terminator>() && !contains(source) &&
          !(block == header && source == entering_block()))
        return false;
    }
    return true;
  };
  return cfg.is_reachable(merge) && !merge.is_loop_header() && has_known_sources(merge) &&
         std::ranges::all_of(blocks, has_known_sources);
}

Vec<LoopTest, 4> Loop::tests() const {
  Vec<LoopTest, 4> tests;
  for (Block block = latch; block; block = cfg.immediate_dominator(block)) {
    if (const std::optional<LoopTest> test = test_at(block, *this)) tests.push_back(*test);
    if (block == header) break;
  }
  std::ranges::reverse(tests);
  return tests;
}

std::optional<LoopTest> Loop::only_exit() const {
  // It may be asked for each store of the loop.
  constexpr uint32_t kLongestWayOut = 8;
  Block way_out = merge;
  for (uint32_t step = 0; step < kLongestWayOut && cfg.is_reachable(way_out); ++step) {
    const Block block = cfg.immediate_dominator(way_out);
    if (cfg.dominates(block, latch))
      return cfg.predecessors(way_out).size() == 1 ? test_at(block, *this) : std::nullopt;
    way_out = block;
  }
  return std::nullopt;
}

std::optional<LoopTest> Loop::leading_test() const {
  const Block test = header.terminator().is_jump() ? header.terminator().jump_target() : header;
  const std::span<const Block> exits = cfg.predecessors(merge);
  if (exits.size() != 1 || exits.front() != test || !branches_to(test, merge) ||
      one_of(test, latch, continue_target) || continue_target == header ||
      (test != header && test.merge()) || !latch.terminator().is_jump())
    return std::nullopt;
  if (!only_computes(header) || !only_computes(test)) return std::nullopt;
  return LoopTest{test, test.terminator().if_true() == merge};
}

bool has_structured_loops(Function function) {
  const Module& module = function.module();
  return function.entry().next() && module.may_contain(Op::LoopMerge) &&
         (module.features.is_structured() || module.features.has_exact_loops);
}

}  // namespace spur::ir
