// The flags that restructure loops, and strength reduction.
#include "optimize/table/loops.hpp"

#include "optimize/table/adapters.hpp"
#include "passes/loops/fission.hpp"
#include "passes/loops/fusion.hpp"
#include "passes/loops/hoist.hpp"
#include "passes/loops/kernel_loops.hpp"
#include "passes/loops/partial_unroll.hpp"
#include "passes/loops/peel.hpp"
#include "passes/loops/unswitch.hpp"
#include "passes/scalar/strength_reduction.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

using namespace passes;

constexpr std::string_view kPeeling = "--loop-peeling";
constexpr std::string_view kPeelingThreshold = "--loop-peeling-threshold";
constexpr uint32_t kDefaultPeelingThreshold = 1000;

void check_positive(std::string_view argument) {
  if (parse_count(argument) == 0) fail(ErrorKind::InvalidArgument, "the number must be 1 or more");
}

bool on_loops(ir::Module& module, const std::function<bool(ir::Function)>& step) {
  return ir::for_each_live_function(
      module, [&](ir::Function function) { return with_declared_loops(function, step); });
}

template <bool (*kStep)(ir::Function)>
bool on_loops(PassContext& context) {
  return on_loops(context.module, kStep);
}

template <bool (*kStep)(ir::Function, uint32_t), uint32_t kDefault = 0>
bool with_count(PassContext& context) {
  const uint32_t count = context.argument.empty() ? kDefault : parse_count(context.argument);
  return on_loops(context.module, [&](ir::Function function) { return kStep(function, count); });
}

bool hoist_everything(ir::Function function) {
  return hoist_loop_invariants(function, Hoisting::Everything);
}

constexpr PassInfo kLoopRows[] = {
    {"--loop-fission",
     "Split outermost loops that keep more than this many values alive into independent loops.",
     with_count<split_loops>, "<registers>", check_positive},
    {"--loop-fusion",
     "Join adjacent loops with equal trip counts, if at most this many values are then alive.",
     with_count<fuse_loops>, "<registers>", check_positive},
    {"--loop-invariant-code-motion", "Move what is the same in every trip out of loops.",
     on_loops<hoist_everything>},
    {kPeeling,
     "Give the first or last trips of a counted loop a loop of their own, where that removes a "
     "branch.",
     with_count<peel_loops, kDefaultPeelingThreshold>},
    {.flag = kPeelingThreshold,
     .summary = "Let every --loop-peeling add at most this many instructions each time it splits a "
                "loop. The default is 1000.",
     .run = [](PassContext&) { return false; },  // See share_peeling_threshold().
     .argument = "<instructions>",
     .check_argument = check_positive,
     .kind = PassKind::Structural},
    {"--loop-unroll-partial", "Repeat the body of each loop marked Unroll this many times.",
     with_count<unroll_partially>, "<factor>", check_positive},
    {"--loop-unswitch",
     "Move branches on invariant values out of loops, with a copy of the loop for each outcome.",
     on_loops<unswitch_loops>},
    {"--strength-reduction",
     "Multiply, divide and take unsigned remainders by powers of two with shifts and masks.",
     on_functions<reduce_strength>},
};

}  // namespace

std::span<const PassInfo> loop_rows() { return kLoopRows; }

void share_peeling_threshold(std::span<Pipeline::Step> steps) {
  if (!one_of(steps.back().pass->flag, kPeeling, kPeelingThreshold)) return;
  std::string threshold;
  for (const Pipeline::Step& step : steps) {
    if (step.pass->flag == kPeelingThreshold) threshold = step.argument;
  }
  for (Pipeline::Step& step : steps) {
    if (step.pass->flag == kPeeling) step.argument = threshold;
  }
}

}  // namespace spur
