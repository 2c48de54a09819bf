#include "execute/search.hpp"

#include <algorithm>
#include <functional>

namespace spur::execute {
namespace {

constexpr uint64_t kMostTrials = 12'000;
// Many inputs hide a fault, as behind a clamp or a NaN, and more so in a longer program.
constexpr uint64_t kLeastRuns = 64;
constexpr uint64_t kRunsPerInstruction = 4;
// For a block that is not reached, the search goes on this many times as long after its last news.
constexpr uint64_t kPatience = 4;
constexpr uint32_t kNoisyRuns[] = {3, 12, 48};
constexpr uint64_t kStepsPerTrial = 200;
constexpr size_t kMostKeptValues = 1 << 14;

struct Recipe {
  uint64_t seed;
  std::vector<Drawn> fixed;
};

auto count_collectives(const Program& program) {
  return std::ranges::count(program.steps, Step::Kind::Collective, &Step::kind);
}

class Search {
 public:
  Search(const Program& before, const Program& after, Resources& resources,
         const Dictionary& dictionary, uint64_t seed, uint64_t max_steps)
      : before_(before),
        after_(after),
        resources_(resources),
        dictionary_(dictionary),
        random_(seed),
        max_steps_(max_steps),
        steps_per_run_(max_steps / 64 + 1000),
        seen_(size_t{before.block_count} + after.block_count) {
    findings_.reached.resize(before.block_count);
  }

  Findings run() {
    for (uint64_t trial = 0; trial < kMostTrials && !is_done(trial); ++trial) {
      if (try_inputs(next_recipe())) last_news_ = trial;
    }
    return std::move(findings_);
  }

 private:
  uint64_t random() { return random_ = mix(random_, 1); }

  bool is_done(uint64_t trial) const {
    if (findings_.counterexample || findings_.steps >= max_steps_) return true;
    const uint64_t wanted =
        kLeastRuns + kRunsPerInstruction * before_.program().instructions.size();
    if (findings_.runs < wanted) return false;
    return trial - last_news_ > kPatience * wanted || std::ranges::count(findings_.reached, 0) == 0;
  }

  // Of a few, the one whose style has had the fewest steps, so that long runs starve no others.
  Recipe fresh_recipe() {
    const auto spent = [&](uint64_t seed) { return steps_by_style_[Generator::style_of(seed)]; };
    return {std::min({random(), random(), random()},
                     [&](uint64_t a, uint64_t b) { return spent(a) < spent(b); })};
  }

  Recipe next_recipe() {
    if (failed_ && random() % 4 != 0) return repaired(*std::exchange(failed_, std::nullopt));
    if (kept_.empty() || random() % 2 == 0) return fresh_recipe();
    // The newest have got farthest.
    const size_t back =
        random() % 2 == 0 ? random() % std::min<size_t>(kept_.size(), 3) : random() % kept_.size();
    Recipe recipe = kept_[kept_.size() - 1 - back];
    for (uint64_t changes = 1 + random() % 3; changes > 0 && !recipe.fixed.empty(); --changes) {
      Drawn& value = recipe.fixed[random() % recipe.fixed.size()];
      if (value.scalar.kind == Scalar::Kind::Pointer) continue;
      const Generator generator(random(), dictionary_);
      value.bits = random() % 2 == 0 ? generator.draw(0, value.scalar)
                                     : generator.draw_constant(value.scalar);
    }
    return recipe;
  }

  // What ended a run is likely to be an integer that it read last, or first.
  Recipe repaired(Recipe recipe) {
    std::vector<Drawn*> integers;
    for (Drawn& value : recipe.fixed) {
      if (value.scalar.is_integer()) integers.push_back(&value);
    }
    if (integers.empty()) return fresh_recipe();
    const size_t distance = random() % std::min<size_t>(integers.size(), size_t{1} << random() % 6);
    Drawn& suspect = *integers[random() % 3 == 0 ? distance : integers.size() - 1 - distance];
    suspect.bits = suspect.bits > 1 ? random() % 2 : 1 - suspect.bits;
    return recipe;
  }

  Launch launch_for(const Recipe& recipe) const {
    const Program& program = before_.program();
    const bool needs_quads =
        program.cooperates && program.entry_point.model == ExecutionModel::Fragment;
    const bool has_company = program.cooperates || program.requires_uniformity ||
                             after_.program().requires_uniformity ||
                             program.entry_point.has_workgroups();
    const bool is_alone = !needs_quads && (!has_company || mix(recipe.seed, 40) % 2 == 0);
    return {.lanes = is_alone ? 1U : 4U,
            .is_whole = program.cooperates,
            .max_steps = steps_per_run_,
            .is_exacting = true};
  }

  // True if they reach something new.
  bool try_inputs(const Recipe& recipe) {
    Inputs inputs(resources_, Generator(recipe.seed, dictionary_));
    inputs.overlaps_aliased = mix(recipe.seed, 41) % 2 == 0;
    for (const Drawn& value : recipe.fixed) inputs.set(value);
    std::vector<uint8_t> reached(seen_.size());
    Launch launch = launch_for(recipe);
    launch.coverage = std::span(reached).first(findings_.reached.size());
    Execution first = before_.run(inputs, launch);
    findings_.steps += first.steps + kStepsPerTrial + recipe.fixed.size() + seen_.size() / 16;
    steps_by_style_[Generator::style_of(recipe.seed)] += first.steps + kStepsPerTrial;
    const bool is_small = inputs.drawn().size() <= kMostKeptValues;
    const Recipe complete{
        recipe.seed,
        is_small ? std::vector(inputs.drawn().begin(), inputs.drawn().end()) : recipe.fixed};
    if (first.halt) {
      note_obstacle(*first.halt, false);
      // Until some run has ended, another style is the better bet against a long one.
      const bool is_long = first.halt->reason == Halt::Reason::OutOfSteps;
      if (is_small && (!is_long || findings_.runs != 0)) failed_ = complete;
    } else {
      Launch again = launch;
      again.coverage = std::span(reached).subspan(findings_.reached.size());
      // No optimizer makes a run so much longer.
      again.max_steps = 16 * first.steps + 100'000;
      if (judge(first, inputs, launch, again)) {
        ++findings_.runs;
        std::ranges::transform(findings_.reached, reached, findings_.reached.begin(),
                               std::bit_or());
      }
    }
    // A block counts anew when it is first reached by a run that ends.
    bool is_news = false;
    for (size_t i = 0; i < seen_.size(); ++i) {
      const uint8_t level = reached[i] == 0 ? 0 : first.halt ? 1 : 2;
      is_news |= level > seen_[i];
      seen_[i] = std::max(seen_[i], level);
    }
    if (is_news && is_small) kept_.push_back(complete);
    return is_news;
  }

  void note_obstacle(const Halt& halt, bool is_in_second) {
    findings_.obstacle = halt;
    findings_.is_obstacle_in_second = is_in_second;
    if (halt.reason == Halt::Reason::OutOfSteps && findings_.runs == 0 && ++long_runs_ % 4 == 0)
      steps_per_run_ = std::min(4 * steps_per_run_, max_steps_ / 2);
  }

  // Without a subgroup operation that was dead, invocations take their turns in another order.
  bool depends_on_order(Inputs& inputs, Launch launch) {
    Contention contention;
    launch.contention = &contention;
    findings_.steps += before_.run(inputs, launch).steps;
    return contention.is_found();
  }

  // False if the runs say nothing.
  bool judge(Execution& first, Inputs& inputs, const Launch& launch, const Launch& again) {
    Execution second = after_.run(inputs, again);
    findings_.steps += second.steps;
    if (second.halt &&
        (second.halt->reason == Halt::Reason::Unsupported || first.might_have_halted)) {
      note_obstacle(*second.halt, true);
      return false;
    }
    const std::vector<Drawn> read(inputs.drawn().begin(), inputs.drawn().end());
    const std::vector<Mismatch> mismatches =
        second.halt ? std::vector<Mismatch>() : find_mismatches(first.resources, second.resources);
    if (!second.halt && mismatches.empty()) return true;
    // A run that halts has not come to all its waits.
    const bool waits_alike =
        second.halt ? count_collectives(before_.program()) == count_collectives(after_.program())
                    : first.waits == second.waits;
    if (!waits_alike && depends_on_order(inputs, launch)) {
      note_obstacle({Halt::Reason::Unsupported, "results that depend on the order of invocations"},
                    false);
      return false;
    }
    Stability stability(before_, inputs, launch);
    Stability second_stability(after_, inputs, again);
    const auto is_explained = [&](const Mismatch& mismatch) {
      if (stability.explains(mismatch)) return true;
      if (!mismatch.is_loss()) return false;
      second_stability.add_runs(kNoisyRuns[1], max_steps_);
      return stability.explains_with_noise(mismatch, second_stability);
    };
    auto suspect = mismatches.begin();
    // A few noisy runs explain most mismatches. An accusation needs many.
    for (const uint32_t runs : kNoisyRuns) {
      if (!second.halt && suspect == mismatches.end()) break;
      stability.add_runs(runs, 3 * max_steps_);
      suspect = std::find_if_not(suspect, mismatches.end(), is_explained);
    }
    if (suspect != mismatches.end()) {
      second_stability.add_runs(kNoisyRuns[2], max_steps_);
      suspect = std::find_if_not(suspect, mismatches.end(), [&](const Mismatch& mismatch) {
        return second_stability.mostly_undoes(mismatch) || is_explained(mismatch);
      });
    }
    findings_.steps += stability.steps() + second_stability.steps();
    if (second.halt && !stability.always_ends()) return false;
    if (second.halt) findings_.counterexample = {.inputs = read, .halt = second.halt};
    if (suspect != mismatches.end()) {
      const auto [resource, offset] = suspect->spot;
      findings_.counterexample = {read, *suspect, first.resources[resource].writer_of(offset),
                                  second.resources[resource].writer_of(offset)};
    }
    return true;
  }

  Machine before_;
  Machine after_;
  Resources& resources_;
  const Dictionary& dictionary_;
  uint64_t random_;
  uint64_t max_steps_;
  uint64_t steps_per_run_;
  std::array<uint64_t, Generator::kStyles> steps_by_style_ = {};
  uint32_t long_runs_ = 0;
  std::vector<uint8_t> seen_;  // For the blocks of both programs.
  uint64_t last_news_ = 0;
  std::vector<Recipe> kept_;
  std::optional<Recipe> failed_;
  Findings findings_;
};

}  // namespace

Findings search(const Program& before, const Program& after, Resources& resources,
                const Dictionary& dictionary, uint64_t seed, uint64_t max_steps) {
  return Search(before, after, resources, dictionary, seed, max_steps).run();
}

}  // namespace spur::execute
