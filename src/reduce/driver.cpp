// Runs rounds of the finders until none helps.
//
// Extra jobs test the candidates that would come next if all before them failed. Verdicts are taken
// in that order, so the path is the one that a single job takes.
#include "execute/undefined.hpp"
#include "reduce/finder_table.hpp"
#include "reduce/judge.hpp"
#include "reduce/round.hpp"
#include "support/failure.hpp"
#include "validate/validator.hpp"

namespace spur::reduction {
namespace {

// Early rounds leave out the fine sweeps, so that every finder gets its coarse ones first.
constexpr size_t kFirstChunksPerSweep = 8;
constexpr size_t kChunksGrowth = 4;
constexpr size_t kMostChunksPerSweep = size_t{1} << 28;

// A step may grow the module to prepare for another, but finders must not undo each other for ever.
constexpr int kMostRoundsWithoutGain = 2;

constexpr binary::DecodeOptions kLenient = {.allow_unknown = true};

class Driver {
 public:
  Driver(const InterestingnessTest& test, const ReduceOptions& options)
      : options_(options), validation_(options.validation), judge_(test, options.jobs > 1) {
    validation_.max_errors = 1;
  }

  Reduction run(std::span<const uint32_t> input) {
    begin(input);
    run_rounds();
    if (options_.compact_ids && !has_ended()) {
      move_to(best_);
      run_round(finishing_finders(), kMostChunksPerSweep);
    }
    return {std::move(best_), judge_.tests(), ending_};
  }

 private:
  struct Trial {
    Candidate candidate;
    Fingerprint key;
    Round rest;  // Where to go on if it is interesting.
  };

  struct Outcome {
    bool changed = false;
    bool stopped_short = false;
  };

  void begin(std::span<const uint32_t> input) {
    if (!options_.allow_invalid) waive_extra_rules(input);
    if (const std::optional<Diagnostic> fault = fault_of(input)) throw Failure{*fault};
    move_to({input.begin(), input.end()});
    const uint32_t target = options_.target_function;
    const binary::InstView* function = view_->definition(target);
    if (target != 0 && (function == nullptr || function->op() != Op::Function))
      fail(ErrorKind::InvalidArgument, "the module has no function with the id {}", target);

    const Fingerprint key = fingerprint(input);
    judge_.start(key, input);
    if (!judge_.verdict(key)) fail(ErrorKind::InvalidArgument, "the input is not interesting");
    keep_as_best();
    report({});
  }

  // They hold for the candidates if they do for the input, unless that could end the run.
  void waive_extra_rules(std::span<const uint32_t> input) {
    const std::vector<ValidationError> errors = validate(input, options_.env, validation_);
    if (!errors.empty() || options_.fail_on_validation_error) validation_.extra_rules = false;
    if (!errors.empty() && errors[0].is_extra && options_.on_warning)
      options_.on_warning(val::as_warning(errors[0]));
  }

  void run_rounds() {
    size_t chunks = kFirstChunksPerSweep;
    for (int idle = 0; idle < kMostRoundsWithoutGain && !has_ended();) {
      const size_t size_before = best_.size();
      const Outcome outcome = run_round(options_.finders, chunks);
      if (!outcome.changed && !outcome.stopped_short) return;
      idle = best_.size() < size_before || outcome.stopped_short ? 0 : idle + 1;
      chunks = std::min(chunks * kChunksGrowth, kMostChunksPerSweep);
    }
  }

  Outcome run_round(const Finders& finders, size_t chunks_per_sweep) {
    Round round(finders, options_, chunks_per_sweep);
    bool changed = false;
    while (!round.is_over() && !has_ended()) {
      for (Trial& trial : start_trials(round)) {
        if (!decide(trial)) continue;
        round = trial.rest;
        changed = true;
        break;
      }
      judge_.drain();
    }
    return {changed, round.stopped_short()};
  }

  // One for each job, unless the round or the steps run out.
  std::vector<Trial> start_trials(Round& round) {
    std::vector<Trial> trials;
    while (trials.size() < options_.jobs && !round.is_over() && !is_told_to_stop()) {
      std::optional<Trial> trial = next_trial(round, trials);
      if (!trial) continue;
      if (!trial->candidate.words) {
        trials.push_back(std::move(*trial));
        break;
      }
      if (options_.step_limit == steps_ + trials.size()) {
        // The limit only counts as reached when the trials before this one have had their say.
        if (trials.empty()) ending_ = Reduction::Ending::StepLimit;
        round = trials.empty() ? round : trials.back().rest;
        break;
      }
      judge_.start(trial->key, *trial->candidate.words);
      trials.push_back(std::move(*trial));
    }
    return trials;
  }

  // Nothing for a repeat, or for an invalid candidate that is no error.
  std::optional<Trial> next_trial(Round& round, std::span<const Trial> pending) const {
    std::optional<Candidate> candidate = round.advance(*view_);
    if (!candidate) return std::nullopt;
    Fingerprint key;
    if (candidate->words) {
      key = fingerprint(*candidate->words);
      if (judge_.has_ruled_on(key) || std::ranges::count(pending, key, &Trial::key) != 0)
        return std::nullopt;
      if (std::optional<Diagnostic> fault = fault_of(*candidate->words))
        candidate->words = std::move(*fault);
    }
    const bool must_be_valid = options_.fail_on_validation_error && !candidate->finder->guesses();
    if (!candidate->words && !must_be_valid) return std::nullopt;
    return Trial{std::move(*candidate), key, round};
  }

  bool decide(Trial& trial) {
    auto& [finder, words] = trial.candidate;
    if (!words) {
      fail(ErrorKind::Internal, "the finder '{}' made an invalid module: {}", finder->name(),
           words.error().message);
    }
    ++steps_;
    const bool is_interesting = judge_.verdict(trial.key);
    if (is_interesting) {
      move_to(std::move(*words));
      if (current_.size() <= best_.size()) keep_as_best();
    }
    report(finder->name());
    return is_interesting;
  }

  std::optional<Diagnostic> fault_of(std::span<const uint32_t> words) const {
    if (options_.allow_invalid) {
      const auto size = catch_failures([&] { return binary::View(words, kLenient).largest_id(); });
      return size ? std::nullopt : std::optional(size.error());
    }
    const std::vector<ValidationError> errors = validate(words, options_.env, validation_);
    return errors.empty() ? std::nullopt : std::optional(to_diagnostic(errors.front()));
  }

  void move_to(std::vector<uint32_t> words) {
    current_ = std::move(words);
    view_ = std::make_unique<binary::View>(current_, kLenient);
  }

  void keep_as_best() {
    best_ = current_;
    if (options_.on_best) options_.on_best(best_);
  }

  void report(std::string_view finder) const {
    if (options_.on_progress) options_.on_progress({best_.size(), judge_.tests(), finder});
  }

  bool is_told_to_stop() {
    if (options_.should_stop && options_.should_stop()) ending_ = Reduction::Ending::Stopped;
    return has_ended();
  }
  bool has_ended() const { return ending_ != Reduction::Ending::Complete; }

  const ReduceOptions& options_;
  ValidateOptions validation_;
  Judge judge_;
  std::vector<uint32_t> current_;  // The latest module that passed the test.
  std::unique_ptr<binary::View> view_;
  std::vector<uint32_t> best_;
  uint64_t steps_ = 0;
  Reduction::Ending ending_ = Reduction::Ending::Complete;
};

}  // namespace
}  // namespace spur::reduction

namespace spur {

Result<Reduction> reduce(std::span<const uint32_t> module, const InterestingnessTest& test,
                         const ReduceOptions& options) {
  return catch_failures([&] {
    if (options.jobs == 0) fail(ErrorKind::InvalidArgument, "there must be at least one job");
    if (options.allow_invalid && options.fail_on_validation_error)
      fail(ErrorKind::InvalidArgument, "invalid modules cannot be both allowed and an error");
    if (!options.keep_defined) return reduction::Driver(test, options).run(module);
    if (options.allow_invalid)
      fail(ErrorKind::InvalidArgument,
           "only a valid module can be run to look for undefined behaviour");
    const auto faults_of = [&](std::span<const uint32_t> words) {
      return execute::seeds_with_undefined_behaviour({words, options.env, options.validation});
    };
    const uint32_t known = faults_of(module);
    const InterestingnessTest guarded = [&](std::span<const uint32_t> candidate) {
      return (faults_of(candidate) & ~known) == 0 && test(candidate);
    };
    return reduction::Driver(guarded, options).run(module);
  });
}

}  // namespace spur
