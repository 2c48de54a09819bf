#include <deque>

#include "execute/comparison.hpp"
#include "execute/stage_chain.hpp"
#include "pipeline/interface.hpp"
#include "pipeline/stage_order.hpp"
#include "specialize/constants.hpp"
#include "specialize/steps.hpp"

namespace spur {
namespace {

using namespace pipeline;
using Verdict = CheckReport::Verdict;

std::set<uint32_t> captured_locations(std::span<const uint32_t> words, const OrderedStage& stage) {
  const std::unique_ptr<ir::Module> module = specializing::load_module(words);
  const Interface outputs(stage.entry_point_in(*module), StorageClass::Output);
  std::set<uint32_t> locations;
  for (const Varying& output : outputs.varyings) {
    for (const Cell& cell : output.cells) {
      if (output.is_captured) locations.insert(cell.place.location);
    }
  }
  return locations;
}

// One of the two pipelines, as far as it has been checked.
class Side {
 public:
  Side(std::span<const StageModule> stages, std::span<const SpecSetting> settings,
       std::span<const std::string> entry_points, const CheckOptions& options)
      : stages_(stages),
        order_(order_stages(stages, entry_points).stages),
        settings_(share_out(settings, stages)),
        options_(options) {}

  std::span<const OrderedStage> order() const { return order_; }
  const StageModule& current() const { return stages_[order_[subjects_.size() - 1].index]; }
  std::span<const uint32_t> current_words() const { return words_.back(); }
  const execute::StageChain& earlier_stages() const { return chain_; }

  const execute::Subject& advance() {
    if (!subjects_.empty()) chain_.append(subjects_.back());
    const OrderedStage& next = order_[subjects_.size()];
    const StageModule& stage = stages_[next.index];
    in_stage(stage, [&] {
      words_.push_back(settings_[next.index].empty()
                           ? stage.words
                           : specializing::fix_constants(stage.words, settings_[next.index]));
      subjects_.emplace_back(words_.back(), options_.env, options_.validation);
      subjects_.back().keep_only_entry_point(next.model, next.name);
    });
    return subjects_.back();
  }

 private:
  std::span<const StageModule> stages_;
  std::vector<OrderedStage> order_;
  std::vector<std::vector<SpecSetting>> settings_;
  const CheckOptions& options_;
  std::deque<std::vector<uint32_t>> words_;
  std::deque<execute::Subject> subjects_;
  execute::StageChain chain_;
};

void add(CheckReport& whole, CheckReport part, const std::string& stage) {
  whole.runs += part.runs;
  whole.blocks += part.blocks;
  whole.blocks_reached += part.blocks_reached;
  if (part.difference) {
    part.difference->what += fmt::format(", in the stage '{}'", stage);
    whole.verdict = Verdict::Differs;
    whole.difference = std::move(part.difference);
    whole.reason.clear();
  } else if (part.verdict == Verdict::Undecided && whole.verdict == Verdict::Same) {
    whole.verdict = Verdict::Undecided;
    whole.reason = fmt::format("{}: {}", stage, part.reason);
  }
}

}  // namespace

// Each stage is compared with those before it as its source of inputs. So its stores, its
// built-ins and what transform feedback captures are judged too, and not just the last one's
// colors.
Result<CheckReport> check_stages(std::span<const StageModule> before,
                                 std::span<const StageModule> after, const CheckOptions& options,
                                 std::span<const SpecSetting> settings, const StageChoice& choice) {
  return catch_failures([&] {
    Side first(before, settings, choice.entry_points, options);
    Side second(after, {}, choice.entry_points, options);
    if (!std::ranges::equal(first.order(), second.order(), {}, &OrderedStage::model,
                            &OrderedStage::model))
      fail(ErrorKind::InvalidArgument, "the two pipelines have different stages");
    CheckOptions own = options;
    own.varies_specialization = false;
    const size_t count = first.order().size();
    own.max_steps /= count;
    CheckReport report{.verdict = Verdict::Same};
    for (size_t i = 0; i < count && !report.difference; ++i) {
      const execute::Subject& old_stage = first.advance();
      const execute::Subject& new_stage = second.advance();
      const std::set<uint32_t> captured =
          captured_locations(first.current_words(), first.order()[i]);
      const auto connect = [&](execute::Program& old_program, execute::Program& new_program) {
        first.earlier_stages().feed(old_program);
        second.earlier_stages().feed(new_program);
        if (i + 1 == count) return;
        old_program.seen_locations = new_program.seen_locations = captured;
      };
      add(report, execute::compare(old_stage, new_stage, own, connect), first.current().name);
    }
    return report;
  });
}

}  // namespace spur
