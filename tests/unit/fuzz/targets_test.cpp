// A short, seeded run of each fuzz target, without libFuzzer.
#include "fuzz/targets.hpp"

#include <gtest/gtest.h>

#include "platform/files.hpp"
#include "spur/text.hpp"
#include "spur/validate.hpp"

namespace spur::fuzz {
namespace {

std::string sample_text() { return platform::read_file(SPUR_SAMPLE_MODULES "/sum.comp.spvasm"); }

TEST(Fuzz, MutantsBreakNoPromise) {
  const std::string text = sample_text();
  const std::string binary = bytes_of(*assemble(text));
  for (const Target& target : targets()) {
    Random random(1);
    for (int round = 0; round < 30; ++round) {
      const std::string mutant =
          target.mutant_of(target.name == "assembler" ? text : binary, random);
      try {
        target.check(mutant);
      } catch (const Finding& finding) {
        ADD_FAILURE() << target.name << ", round " << round << ": " << finding.description;
      }
    }
  }
}

TEST(Fuzz, MutantsAreBothValidAndInvalid) {
  const Draft original = *Draft::of(*assemble(sample_text()));
  Random random(1);
  int valid = 0;
  int invalid = 0;
  for (int round = 0; round < 100; ++round) {
    Draft draft = original;
    mutate(draft, random);
    if (draft.words() == original.words()) continue;
    ++(validate(draft.words(), kDefaultTargetEnv).empty() ? valid : invalid);
  }
  EXPECT_GE(valid, 10);
  EXPECT_GE(invalid, 10);
}

}  // namespace
}  // namespace spur::fuzz
