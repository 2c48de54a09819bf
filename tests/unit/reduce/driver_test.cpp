// Uses only the public headers, as a user of the library would.
#include <gtest/gtest.h>

#include <algorithm>
#include <mutex>
#include <random>
#include <set>

#include "spur/reduce.hpp"
#include "spur/text.hpp"

namespace spur {
namespace {

using namespace reduction;
using Words = std::vector<uint32_t>;
using Candidate = std::span<const uint32_t>;

constexpr uint32_t kOpConstant = 43;
constexpr uint32_t kOpTypeInt = 21;

// A chain of `if`s in a loop each, which pass a value along.
Words chain_of_loops(int count) {
  std::string text = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %pointer = OpTypePointer Function %uint
    %action = OpTypeFunction %void
  )";
  const std::string link = R"(
    OpBranch %head#
    %head# = OpLabel
    %old# = OpLoad %uint %local
    %less# = OpULessThan %bool %old# %limit#
    OpLoopMerge %exit# %latch# None
    OpBranchConditional %less# %body# %exit#
    %body# = OpLabel
    OpSelectionMerge %join# None
    OpBranchConditional %less# %then# %join#
    %then# = OpLabel
    %product# = OpIMul %uint %old# %limit#
    OpBranch %join#
    %join# = OpLabel
    %new# = OpPhi %uint %old# %body# %product# %then#
    OpBranch %latch#
    %latch# = OpLabel
    OpStore %local %new#
    OpBranch %head#
    %exit# = OpLabel
  )";
  const auto repeat = [&](const std::string& part) {
    for (int i = 0; i < count; ++i) {
      for (const char c : part) text += c == '#' ? std::to_string(1000 + i) : std::string(1, c);
    }
  };
  repeat("%limit# = OpConstant %uint #\n");
  text += "%main = OpFunction %void None %action\n%entry = OpLabel\n";
  text += "%local = OpVariable %pointer Function\n";
  repeat(link);
  return *assemble(text + "OpReturn\nOpFunctionEnd", {.env = TargetEnv::Spirv1_5});
}

bool has_word(Candidate words, uint32_t word) { return std::ranges::count(words, word) != 0; }

// Says yes to the input, and then to some candidates, as a function of their words alone.
InterestingnessTest fickle_test(const Words& input, uint32_t seed) {
  return [input, seed](Candidate words) {
    std::seed_seq mix(words.begin(), words.end());
    uint32_t hash = 0;
    mix.generate(&hash, &hash + 1);
    return std::ranges::equal(words, input) ||
           (words.size() * 2 > input.size() && (hash / 16 + seed) % 5 == 0);
  };
}

// Applies `edit` to each instruction with the opcode.
class OpcodeFinder : public Finder {
 public:
  using Edit = std::function<void(Draft&, std::list<Instruction>::iterator)>;
  OpcodeFinder(uint32_t opcode, Edit edit) : opcode_(opcode), edit_(std::move(edit)) {}

  std::string_view name() const override { return "mine"; }
  Opportunities find(Draft& draft, uint32_t) const override {
    Opportunities found;
    for (auto it = draft.instructions().begin(); it != draft.instructions().end(); ++it) {
      if (it->opcode == opcode_)
        found.push_back(std::make_unique<Change>(*it, [this, &draft, it] { edit_(draft, it); }));
    }
    return found;
  }

 private:
  struct Change : Opportunity {
    Change(Instruction& subject, std::function<void()> action) : inst(subject), edit(action) {}
    bool is_applicable() const override { return !inst.is_removed; }
    void apply() override { edit(); }
    Instruction& inst;
    std::function<void()> edit;
  };

  uint32_t opcode_;
  Edit edit_;
};

ReduceOptions with_finder(uint32_t opcode, OpcodeFinder::Edit edit) {
  return {.finders = {std::make_shared<OpcodeFinder>(opcode, std::move(edit))}};
}

TEST(Driver, TestsGrowWithTheLogarithmOfTheSize) {
  const auto tests_for = [](int count) {
    const auto has_needle = [](Candidate words) { return has_word(words, 0x50000 | 132); };
    const Result<Reduction> result = reduce(chain_of_loops(count), has_needle);
    EXPECT_LT(result->module.size(), 50U);
    return result->tests;
  };
  EXPECT_LT(tests_for(512), tests_for(8) + 40);
}

TEST(Driver, ShowsOnlyValidCandidatesAndEachOnce) {
  const Words input = chain_of_loops(4);
  for (uint32_t seed = 0; seed < 5; ++seed) {
    std::mutex mutex;
    std::set<Words> seen;
    const InterestingnessTest fickle = fickle_test(input, seed);
    const auto test = [&](Candidate words) {
      EXPECT_TRUE(validate(words, kDefaultTargetEnv).empty());
      const std::scoped_lock lock(mutex);
      EXPECT_TRUE(seen.emplace(words.begin(), words.end()).second);
      return fickle(words);
    };
    const auto result = reduce(input, test, {.jobs = 1 + seed, .fail_on_validation_error = true});
    ASSERT_TRUE(result) << result.error().message;
    EXPECT_EQ(result->tests, seen.size());
  }
}

TEST(Driver, TakesTheSamePathWithAnyNumberOfJobs) {
  const Words input = chain_of_loops(4);
  for (uint32_t seed = 0; seed < 5; ++seed) {
    for (const std::optional<uint32_t> limit : {std::optional<uint32_t>(), {7 + 9 * seed}}) {
      const auto path_with = [&](uint32_t jobs) {
        std::vector<Words> path;
        ReduceOptions options = {.step_limit = limit, .jobs = jobs};
        options.on_best = [&](Candidate best) { path.emplace_back(best.begin(), best.end()); };
        const Result<Reduction> result = reduce(input, fickle_test(input, seed), options);
        EXPECT_EQ(result->module, path.back());
        EXPECT_EQ(result->ending,
                  limit ? Reduction::Ending::StepLimit : Reduction::Ending::Complete);
        return path;
      };
      EXPECT_EQ(path_with(1), path_with(3 + seed));
    }
  }
}

TEST(Driver, StopsWhenTold) {
  uint64_t tests = 0;
  ReduceOptions options;
  options.on_progress = [&](const ReduceProgress& now) { tests = now.tests; };
  options.should_stop = [&] { return tests == 2; };
  const auto result = reduce(
      chain_of_loops(2), [](Candidate) { return true; }, options);
  EXPECT_EQ(result->ending, Reduction::Ending::Stopped);
  EXPECT_EQ(result->tests, 2U);
}

TEST(Driver, RefusesADullInputAtOnce) {
  int calls = 0;
  const auto result = reduce(chain_of_loops(1), [&](Candidate) { return ++calls < 0; });
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().message, "the input is not interesting");
  EXPECT_EQ(calls, 1);
}

TEST(Driver, PassesOnWhatATestThrowsOnAnotherThread) {
  const Words input = chain_of_loops(2);
  const auto test = [&](Candidate words) {
    return words.size() == input.size() ? true : throw std::runtime_error("broken");
  };
  EXPECT_THROW((void)reduce(input, test, {.jobs = 3}), std::runtime_error);
}

TEST(UsersFinder, OneInvalidOpportunityDoesNotSpoilTheOthers) {
  ReduceOptions options = with_finder(kOpConstant, [](Draft& draft, auto constant) {
    EXPECT_EQ(draft.definition(constant->type_id)->opcode, kOpTypeInt);
    constant->is_removed = constant->operands[0].word == 1005;
    constant->operands[0].word = 0;
  });
  const auto needs_1002 = [](Candidate words) { return has_word(words, 1002); };
  const Result<Reduction> result = reduce(chain_of_loops(8), needs_1002, options);
  for (uint32_t value = 1000; value < 1008; ++value)
    EXPECT_EQ(has_word(result->module, value), value == 1002 || value == 1005) << value;

  options.fail_on_validation_error = true;
  const Result<Reduction> strict = reduce(chain_of_loops(8), needs_1002, options);
  ASSERT_FALSE(strict);
  EXPECT_TRUE(strict.error().message.starts_with("the finder 'mine' made an invalid module"));
}

TEST(UsersFinder, EndlessGrowthEndsWithTheSmallestModule) {
  const ReduceOptions options = with_finder(kOpTypeInt, [](Draft& draft, auto type) {
    draft.instructions().insert(std::next(type),
                                {kOpConstant, type->result_id, draft.new_id(), {{7}}});
  });
  const Words input = chain_of_loops(1);
  size_t largest = 0;
  const auto test = [&](Candidate words) {
    largest = std::max(largest, words.size());
    return true;
  };
  EXPECT_EQ(reduce(input, test, options)->module.size(), input.size());
  EXPECT_GT(largest, input.size());
}

}  // namespace
}  // namespace spur
