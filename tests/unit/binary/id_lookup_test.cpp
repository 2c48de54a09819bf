#include "binary/id_lookup.hpp"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace spur::binary {
namespace {

TEST(IdLookup, EveryUnitFindsWhatTheTableHolds) {
  using enum OperandKind;
  constexpr OperandKind kKinds[] = {IdRef, IdScope, IdResultType, IdResult, LiteralInteger};
  const std::vector<uint32_t> table = {0, 11, 12, 0, 14};
  std::mt19937 random(1);
  for (uint32_t round = 0; round < 500; ++round) {
    std::vector<uint32_t> words;
    std::vector<OperandKind> kinds;
    std::vector<uint32_t> expected;
    bool has_all = true;
    while (words.size() < round % 40) {
      constexpr uint32_t kKnown[] = {1, 2, 4};
      constexpr uint32_t kUnknown[] = {0, 3, 5, 0x80000001, UINT32_MAX};
      const bool is_known = random() % 30 != 0;
      words.push_back(is_known ? kKnown[random() % 3] : kUnknown[random() % 5]);
      kinds.push_back(kKinds[random() % 5]);
      const bool is_named = !one_of(kinds.back(), IdResult, LiteralInteger);
      expected.push_back(is_named && is_known ? 10 + words.back() : 0);
      has_all &= is_known || !is_named;
    }
    for (const VectorUnit unit : {VectorUnit::Baseline, best_vector_unit()}) {
      std::vector<uint32_t> found(words.size(), 99);
      EXPECT_EQ(look_up_ids(words, kinds.data(), table, found.data(), unit), has_all);
      EXPECT_EQ(found, expected);
    }
  }
}

}  // namespace
}  // namespace spur::binary
