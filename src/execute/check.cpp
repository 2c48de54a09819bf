#include "spur/check.hpp"

#include <algorithm>

#include "execute/comparison.hpp"
#include "execute/search.hpp"
#include "execute/subject.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

using namespace execute;
using Verdict = CheckReport::Verdict;

constexpr uint32_t kVariants = 6;

// The defaults come first. The others are small, since a constant may be a size.
std::vector<Specialization> variants_of(const Subject& subject, const CheckOptions& options) {
  std::vector<Specialization> variants(kVariants);
  for (const binary::InstView& inst : subject.view().instructions()) {
    if (!options.varies_specialization || inst.op() == Op::Function) break;
    const auto id = subject.annotations().find(inst.result_id(), Decoration::SpecId);
    if (!id || inst.type_id() == 0) continue;
    const binary::InstView& type = *subject.view().definition(inst.type_id());
    for (uint32_t variant = 1; variant < kVariants; ++variant) {
      const uint64_t random = mix(mix(options.seed, variant), *id);
      if (variant > 1 && random % (type.op() == Op::TypeBool ? 2 : 6) == 0) continue;
      if (type.op() == Op::TypeBool) {
        variants[variant][*id] = inst.op() == Op::SpecConstantTrue ? 0 : 1;
      } else if (type.op() == Op::TypeInt) {
        const uint64_t values[kVariants] = {0, inst.word(3) + 1, 1 + random / 6 % 2, 3, 4, 32};
        variants[variant][*id] = values[variant];
      } else if (type.op() == Op::TypeFloat && FloatFormat::exists(type.word(2))) {
        variants[variant][*id] = from_real(0.25 + to_fraction(random), type.word(2));
      }
    }
  }
  variants.erase(std::remove(variants.begin() + 1, variants.end(), Specialization()),
                 variants.end());
  return variants;
}

class Checker {
 public:
  Checker(const Subject& before, const Subject& after, const CheckOptions& options,
          Preparation prepare = {})
      : before_(before),
        after_(after),
        options_(options),
        prepare_(std::move(prepare)),
        dictionary_(before.dictionary()),
        variants_(variants_of(before, options)),
        steps_left_(options.max_steps) {
    for (const EntryPoint& each : after.entry_points())
      counterparts_[{each.model, each.name}] = &each;
  }

  CheckReport run() {
    report_.verdict = Verdict::Same;
    size_t left = before_.entry_points().size();
    if (left == 0) leave_undecided("the module has no entry point and exports no function");
    for (const EntryPoint& entry_point : before_.entry_points()) {
      check_entry_point(entry_point, steps_left_ / left--);
      if (report_.difference) break;
    }
    if (report_.difference) {
      report_.verdict = Verdict::Differs;
      report_.reason.clear();
    }
    return std::move(report_);
  }

 private:
  void leave_undecided(std::string reason) {
    if (std::exchange(report_.verdict, Verdict::Undecided) != Verdict::Undecided)
      report_.reason = std::move(reason);
  }

  void check_entry_point(const EntryPoint& entry_point, uint64_t steps) {
    const auto counterpart = counterparts_.find({entry_point.model, entry_point.name});
    if (counterpart == counterparts_.end()) {
      report_.difference = {entry_point.name, "the second module lacks this entry point"};
      return;
    }
    std::string obstacle = "no steps were left for it";
    std::vector<uint8_t> reached;
    const uint64_t runs_before = report_.runs;
    for (size_t i = 0; i < variants_.size() && !report_.difference && steps_left_ != 0; ++i) {
      // The defaults get as many steps as the other variants together.
      const uint64_t share = variants_.size() == 1 ? steps
                             : i == 0              ? steps / 2
                                                   : steps / 2 / (variants_.size() - 1);
      const Findings findings = try_variant(entry_point, *counterpart->second, variants_[i], share);
      steps_left_ -= std::min(steps_left_, findings.steps);
      report_.runs += findings.runs;
      reached.resize(std::max(reached.size(), findings.reached.size()));
      std::ranges::transform(findings.reached, reached, reached.begin(), std::bit_or());
      if (findings.obstacle && i == 0)
        obstacle = describe(*findings.obstacle, findings.is_obstacle_in_second ? after_ : before_);
    }
    report_.blocks += reached.size();
    report_.blocks_reached += std::ranges::count(reached, 1);
    if (report_.runs == runs_before)
      leave_undecided(
          fmt::format("no run of '{}' could be compared: {}", entry_point.name, obstacle));
  }

  static std::string describe(const Halt& halt, const Subject& subject) {
    const RunFault fault = subject.fault_of(halt);
    return fault.place ? fmt::format("{}, at {}", fault.message, fault.place->instruction)
                       : fault.message;
  }

  Findings try_variant(const EntryPoint& first, const EntryPoint& second,
                       const Specialization& variant, uint64_t steps) {
    // Lowering is work too.
    const uint64_t cost =
        2 * (before_.view().instructions().size() + after_.view().instructions().size());
    try {
      Program before(before_.view(), before_.annotations(), first, variant);
      Program after(after_.view(), after_.annotations(), second, variant);
      if (!after.unbound.take_numbers_from(before.unbound))
        unsupported("the variables without a binding have neither the same names nor the same ids");
      if (prepare_) prepare_(before, after);
      if (const char* change = change_of_modes(before.modes, after.modes)) {
        report_.difference = {
            .entry_point = first.name, .what = change, .inputs = describe(variant)};
        return {};
      }
      Resources resources;
      Findings findings =
          search(before, after, resources, dictionary_, mix(options_.seed, report_.runs), steps);
      findings.steps += cost;
      if (findings.counterexample) report(first, variant, *findings.counterexample, resources);
      return findings;
    } catch (const Halt& halt) {
      return {.obstacle = halt, .steps = cost};
    }
  }

  static const char* change_of_modes(const Modes& before, const Modes& after) {
    if (before.workgroup_size() != after.workgroup_size()) return "the size of the workgroup";
    return before.shades_samples() != after.shades_samples() ? "whether it runs for each sample"
                                                             : nullptr;
  }

  static std::vector<NamedValue> describe(const Specialization& variant) {
    std::vector<NamedValue> values;
    for (const auto& [id, bits] : variant)
      values.push_back({fmt::format("SpecId {}", id), fmt::format("{:#x}", bits)});
    return values;
  }

  void report(const EntryPoint& entry_point, const Specialization& variant,
              const Counterexample& found, const Resources& resources) {
    Difference& difference = report_.difference.emplace(
        Difference{.entry_point = entry_point.name, .inputs = describe(variant)});
    for (const Drawn& value : found.inputs)
      difference.inputs.push_back(
          {resources.describe(value.spot), to_text({value.bits}, value.scalar)});
    if (found.mismatch) {
      difference.what = resources.describe(found.mismatch->spot);
      difference.before = to_text(found.mismatch->before, found.mismatch->scalar);
      difference.after = to_text(found.mismatch->after, found.mismatch->scalar);
      difference.place_before = before_.place_of(found.writer_before);
      difference.place_after = after_.place_of(found.writer_after);
    } else if (found.halt) {
      const RunFault fault = after_.fault_of(*found.halt);
      difference.what = fault.kind == RunFault::Kind::OutOfSteps
                            ? "the second module runs over 16 times as long, and may never end"
                            : fmt::format("in invocation {} of the second module, {}",
                                          fault.invocation, fault.message);
      difference.place_after = fault.place;
    }
  }

  const Subject& before_;
  const Subject& after_;
  const CheckOptions& options_;
  Preparation prepare_;
  Dictionary dictionary_;
  std::vector<Specialization> variants_;
  std::map<std::pair<ExecutionModel, std::string>, const EntryPoint*> counterparts_;
  uint64_t steps_left_;
  CheckReport report_;
};

}  // namespace

CheckReport execute::compare(const Subject& before, const Subject& after,
                             const CheckOptions& options, const Preparation& prepare) {
  return Checker(before, after, options, prepare).run();
}

Result<CheckReport> check(std::span<const uint32_t> before, std::span<const uint32_t> after,
                          const CheckOptions& options) {
  return catch_failures([&] {
    const auto first = std::make_unique<Subject>(before, options.env, options.validation);
    std::unique_ptr<Subject> second;
    try {
      second = std::make_unique<Subject>(after, options.env, options.validation);
    } catch (Failure& failure) {
      failure.diagnostic.message.insert(0, "after: ");
      throw;
    }
    return Checker(*first, *second, options).run();
  });
}

}  // namespace spur
