#include "analysis/dataflow.hpp"

#include <gtest/gtest.h>

#include "sample.hpp"

namespace spur::ir {
namespace {

TEST(Worklist, KeepsOrderAndDropsRepeats) {
  Sample sample("OpReturn");
  Worklist<Inst> pending(sample["n"].module());
  for (const char* name : {"flag", "n", "flag"}) pending.push(sample[name]);
  std::vector<Inst> visited;
  pending.solve([&](Inst inst) { visited.push_back(inst); });
  EXPECT_EQ(visited, (std::vector{sample["flag"], sample["n"]}));
}

TEST(Worklist, RevisitsACycleUntilNothingChanges) {
  constexpr uint32_t kLongestPath = 20;
  Sample sample(CountedLoop{}.function());
  SideTable<uint32_t> longest(sample["n"].module());
  Worklist<Block> pending(sample["n"].module());
  pending.push(sample.block("entry"));
  pending.solve([&](Block block) {
    const uint32_t length = std::min(longest[block] + 1, kLongestPath);
    block.terminator().for_each_successor([&](Block next) {
      if (length <= longest[next]) return;
      longest.set(next, length);
      pending.push(next);
    });
  });
  EXPECT_EQ(longest[sample["i_before"]], 1U);
  EXPECT_EQ(longest[sample["i_merge"]], kLongestPath);
}

}  // namespace
}  // namespace spur::ir
