#include "analysis/control_dependence.hpp"

#include <gtest/gtest.h>

#include <set>

#include "analysis/uniformity.hpp"
#include "sample.hpp"

namespace spur::ir {
namespace {

void expect_dependents(Sample& sample, const char* block,
                       std::initializer_list<const char*> names) {
  std::set<Handle> expected;
  std::set<Handle> found;
  for (const char* name : names) expected.insert(sample[name].handle());
  ControlDependence(sample.cfg()).for_each_dependent(sample.block(block), [&](Block dependent) {
    found.insert(dependent.handle());
  });
  EXPECT_EQ(found, expected) << block;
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

TEST(ControlDependence, AnArmDependsOnItsBranch) {
  Sample sample(choice("%flag"));
  expect_dependents(sample, "entry", {"arm"});
  expect_dependents(sample, "arm", {});
  EXPECT_EQ(ControlDependence(sample.cfg()).immediate_post_dominator(sample.block("entry")),
            sample["join"]);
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
