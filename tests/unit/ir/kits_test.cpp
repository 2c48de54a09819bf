#include <rapidcheck.h>

#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/cloner.hpp"
#include "edit/ssa_builder.hpp"
#include "edit/ssa_repair.hpp"
#include "fixture.hpp"

namespace spur::test {
namespace {

using namespace ir;

constexpr const char* kLoopWithBreak = R"(
  %1 = OpLabel  OpBranch %2
  %2 = OpLabel  OpLoopMerge %7 %6 None  OpBranch %3
  %3 = OpLabel  %20 = OpIAdd %uint %x %x  OpSelectionMerge %5 None  OpBranchConditional %c %4 %5
  %4 = OpLabel  OpBranch %7
  %5 = OpLabel  %21 = OpIMul %uint %20 %x  OpBranch %6
  %6 = OpLabel  OpBranch %2
  %7 = OpLabel  OpReturn)";

TEST(Cfg, KnowsTheConstructsAroundEachBlock) {
  Loaded loaded(with_blocks(kLoopWithBreak));
  const Cfg& cfg = Cfg::of(loaded.function());
  EXPECT_EQ(cfg.construct(loaded.block(4)), loaded.block(3));
  EXPECT_EQ(cfg.construct(loaded.block(5)), loaded.block(2));
  EXPECT_EQ(cfg.loop(loaded.block(4)), loaded.block(2));
  EXPECT_FALSE(cfg.construct(loaded.block(7)));
  EXPECT_TRUE(cfg.is_in_continue_construct(loaded.block(6)));
  EXPECT_FALSE(cfg.is_in_continue_construct(loaded.block(7)));
  // Dominance counts only branches.
  EXPECT_EQ(cfg.immediate_dominator(loaded.block(7)), loaded.block(4));
}

bool is_reached_avoiding(Block entry, Block target, Block avoided) {
  Vec<Block> seen;
  if (entry != avoided) seen.push_back(entry);
  for (uint32_t i = 0; i < seen.size(); ++i) {
    Block(seen[i]).terminator().for_each_successor([&](Block next) {
      if (next != avoided && !seen.contains(next)) seen.push_back(next);
    });
  }
  return seen.contains(target);
}

TEST(Cfg, DominanceMatchesItsDefinitionOnAnyGraph) {
  const bool holds = rc::check([] {
    const uint32_t count = *rc::gen::inRange(2U, 10U);
    const auto target = rc::gen::resize(100, rc::gen::inRange(2U, count + 1));
    std::string blocks;
    for (uint32_t id = 1; id <= count; ++id)
      blocks += fmt::format("%{} = OpLabel OpBranchConditional %c %{} %{}\n", id, *target, *target);
    Loaded loaded(with_blocks(blocks, "Kernel"));
    const Cfg& cfg = Cfg::of(loaded.function());
    for (const Block a : cfg.order()) {
      for (const Block b : cfg.order())
        RC_ASSERT(cfg.dominates(a, b) == !is_reached_avoiding(loaded.block(1), b, a));
    }
  });
  EXPECT_TRUE(holds);
}

TEST(Blocks, SplittingLeavesALoopMergeAndMovesASelectionMerge) {
  Loaded loaded(with_blocks(kLoopWithBreak));
  EXPECT_FALSE(split_block_before(loaded.block(2).last()).merge());
  EXPECT_TRUE(loaded.block(2).is_loop_header());
  EXPECT_EQ(split_block_before(loaded[20]).merge_block(), loaded.block(5));
  EXPECT_FALSE(loaded.block(3).merge());
  EXPECT_EQ(loaded.fault(), "");
}

TEST(Blocks, ASplitSingleBlockLoopContinuesAtItsTail) {
  Loaded loaded(with_blocks(R"(
    %1 = OpLabel  OpBranch %2
    %2 = OpLabel  %20 = OpPhi %uint %x %1 %21 %2  %21 = OpIAdd %uint %20 %x
                  OpLoopMerge %3 %2 None  OpBranchConditional %c %2 %3
    %3 = OpLabel  OpReturn)"));
  const Block tail = split_block_before(loaded[21]);
  EXPECT_EQ(loaded.block(2).continue_target(), tail);
  EXPECT_EQ(Phi(loaded[20]).value_from(tail), loaded[21]);
}

TEST(CfgEditor, KeepsAnUnreachableContinueTargetAsAStub) {
  Loaded loaded(with_blocks(kLoopWithBreak));
  CfgEditor editor(loaded.function());
  EXPECT_TRUE(editor.keep_only_edge(loaded.block(3), loaded.block(4)));
  EXPECT_TRUE(editor.commit());
  EXPECT_TRUE(loaded[5].is_erased());
  EXPECT_EQ(loaded.block(6).terminator().jump_target(), loaded.block(2));
  EXPECT_TRUE(dissolve_trivial_constructs(loaded.function()));
  EXPECT_TRUE(loaded[6].is_erased());
  EXPECT_EQ(loaded.fault(), "");
}

TEST(CfgEditor, KeepsABackEdgeThatAContinueNeeds) {
  Loaded loaded(with_blocks(R"(
    %1 = OpLabel  OpBranch %2
    %2 = OpLabel  OpLoopMerge %6 %5 None  OpBranch %3
    %3 = OpLabel  OpBranchConditional %c %4 %5
    %4 = OpLabel  OpReturn
    %5 = OpLabel  OpBranchConditional %c %2 %6
    %6 = OpLabel  OpReturn)"));
  CfgEditor editor(loaded.function());
  EXPECT_FALSE(editor.keep_only_edge(loaded.block(5), loaded.block(6)));
  EXPECT_FALSE(editor.commit());
}

TEST(SsaBuilder, MakesOnlyThePhisThatAreAskedFor) {
  Loaded loaded(with_blocks(kLoopWithBreak));
  SsaBuilder ssa(Cfg::of(loaded.function()));
  ssa.begin(loaded[21].type());
  ssa.define(loaded.block(5), loaded[21]);
  EXPECT_EQ(ssa.value_on_entry(loaded.block(6)), loaded[21]);
  EXPECT_TRUE(ssa.needs_phi(loaded.block(7)));
  EXPECT_TRUE(ssa.phis().empty());
  const Phi phi = ssa.value_on_entry(loaded.block(7)).as<Phi>();
  EXPECT_EQ(phi.block(), loaded.block(2));
  EXPECT_TRUE(phi.value_from(loaded.block(1)).is_undef());
  EXPECT_EQ(phi.value_from(loaded.block(6)), loaded[21]);
}

TEST(SsaRepair, CarriesValuesInPhisButComputesPointersAgain) {
  Loaded loaded(with_blocks(R"(
    %1 = OpLabel  %20 = OpVariable %local Function  OpSelectionMerge %3 None  OpBranchConditional %c %2 %3
    %2 = OpLabel  %21 = OpAccessChain %local %20  %22 = OpIAdd %uint %x %x  OpBranch %3
    %3 = OpLabel  OpStore %21 %22  OpReturn)"));
  EXPECT_NE(loaded.fault(), "");
  repair_dominance(loaded.function());
  const Store store(loaded.block(3).last().previous());
  EXPECT_TRUE(store.value().is(Op::Phi));
  EXPECT_TRUE(store.pointer().is(Op::AccessChain));
  EXPECT_EQ(loaded.fault(), "");
}

TEST(Cloner, CopiesReferToEachOtherAndKeepDecorations) {
  Loaded loaded(with_blocks(kLoopWithBreak));
  loaded.module.decorate(loaded[21], Decoration::RelaxedPrecision);
  Cloner cloner(loaded.module);
  cloner.clone_blocks(Cfg::of(loaded.function()).construct_blocks(loaded.block(2)),
                      loaded.block(6));
  EXPECT_EQ(cloner[loaded[21]].operand(0), cloner[loaded[20]]);
  EXPECT_NE(cloner[loaded[20]], loaded[20]);
  EXPECT_TRUE(cloner[loaded[21]].has(Trait::RelaxedPrecision));
  EXPECT_EQ(cloner[loaded.block(2)].continue_target(), cloner[loaded.block(6)]);
  EXPECT_EQ(cloner[loaded.block(2)].merge_block(), loaded.block(7));
}

}  // namespace
}  // namespace spur::test
