#include "analysis/control_dependence.hpp"

#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "analysis/uniformity.hpp"
#include "sample.hpp"

namespace spur::ir {
namespace {

std::set<Handle> dependents(const ControlDependence& control, Block block) {
  std::set<Handle> found;
  std::vector<Block> runs;
  const auto note = [&](Block dependent) { found.insert(dependent.handle()); };
  const auto note_run = [&](Block first) { runs.push_back(first); };
  control.for_each_dependent(block, note, note_run);
  for (size_t i = 0; i < runs.size(); ++i) control.for_each_in_run(runs[i], note, note_run);
  return found;
}

void expect_dependents(Sample& sample, const char* block,
                       std::initializer_list<const char*> names) {
  std::set<Handle> expected;
  for (const char* name : names) expected.insert(sample[name].handle());
  EXPECT_EQ(dependents(ControlDependence(sample.cfg()), sample.block(block)), expected) << block;
}

std::string choice(std::string_view condition) {
  return fmt::format(R"(
    %setting = OpLoad %int %pushed
    %is_set = OpSLessThan %bool %setting %c1
    OpSelectionMerge %join None
    OpBranchConditional {} %arm %join
    %arm = OpLabel
    OpBranch %join
    %join = OpLabel
    %chosen = OpPhi %int %c0 %entry %c1 %arm
    OpReturn)",
                     condition);
}

TEST(ControlDependence, RunsHoldExactlyTheBlocksBeforeTheJoin) {
  // Each link may go back to the first, so all that come before it depend on it.
  constexpr int kLinks = 100;
  std::string code = R"(
    OpBranch %loop
    %loop = OpLabel
    OpLoopMerge %end %again None
    OpBranch %link0)";
  for (int i = 0; i < kLinks; ++i)
    code += fmt::format("\n%link{} = OpLabel\nOpBranchConditional %flag %again %link{}", i, i + 1);
  Sample sample(code + fmt::format(R"(
    %link{} = OpLabel
    OpBranch %end
    %again = OpLabel
    OpBranch %loop
    %end = OpLabel
    OpReturn)",
                                   kLinks));
  const ControlDependence control(sample.cfg());
  std::set<Handle> expected = {sample["loop"].handle(), sample["again"].handle()};
  for (int i = 0; i < kLinks; ++i) {
    const Block link = sample.block(fmt::format("link{}", i));
    expected.insert(link.handle());
    EXPECT_EQ(dependents(control, link), expected) << i;
  }
}

TEST(ControlDependence, AnArmDependsOnItsBranch) {
  Sample sample(choice("%flag"));
  expect_dependents(sample, "entry", {"arm"});
  expect_dependents(sample, "arm", {});
}

TEST(ControlDependence, ALoopDependsOnItsOwnTest) {
  Sample sample(CountedLoop{}.function());
  expect_dependents(sample, "i_header", {"i_header", "i_body", "i_latch"});
}

TEST(ControlDependence, WhatFollowsAnEarlyExitDependsOnIt) {
  Sample sample(R"(
    OpSelectionMerge %rest None
    OpBranchConditional %flag %leave %rest
    %leave = OpLabel
    OpReturn
    %rest = OpLabel
    OpBranch %forever
    %forever = OpLabel
    OpLoopMerge %never %forever None
    OpBranch %forever
    %never = OpLabel
    OpUnreachable)");
  expect_dependents(sample, "entry", {"leave", "rest", "forever"});
}

TEST(Uniformity, APhiIsAsUniformAsTheBranchThatSelectsIt) {
  for (const bool is_uniform : {true, false}) {
    Sample sample(choice(is_uniform ? "%is_set" : "%flag"));
    const Uniformity uniformity(sample.cfg());
    EXPECT_TRUE(uniformity.is_uniform(sample["is_set"]));
    EXPECT_EQ(uniformity.is_uniform(sample["chosen"]), is_uniform);
  }
}

TEST(Uniformity, ACounterIsAsUniformAsItsBound) {
  for (const bool is_uniform : {true, false}) {
    Sample sample(CountedLoop{.bound = is_uniform ? "%c10" : "%n"}.function());
    EXPECT_EQ(Uniformity(sample.cfg()).is_uniform(sample["i"]), is_uniform);
  }
}

}  // namespace
}  // namespace spur::ir
