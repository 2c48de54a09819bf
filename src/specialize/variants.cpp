// Many variants of one module: which they are, and making each distinct result once.
#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "edit/declarations.hpp"
#include "ir/writer.hpp"
#include "optimize/pass_table.hpp"
#include "platform/process.hpp"
#include "specialize/constants.hpp"
#include "specialize/steps.hpp"

namespace spur {
namespace {

using namespace specializing;
using Words = std::vector<uint32_t>;

void check_count(uint64_t count) {
  if (count > kMostVariants)
    fail(ErrorKind::LimitExceeded, "there would be more than {} variants", kMostVariants);
}

void check_names(std::span<const Variant> variants) {
  std::set<std::string_view> names;
  for (const Variant& variant : variants) {
    if (!names.insert(variant.name).second)
      fail(ErrorKind::InvalidArgument, "two variants are named '{}'", variant.name);
  }
}

Diagnostic about(const Variant& variant, Diagnostic error) {
  if (!variant.name.empty()) error.message.insert(0, fmt::format("variant '{}': ", variant.name));
  return error;
}

// Runs `work` on this thread, and on as many others as can be had.
void run_on_threads(size_t count, const std::function<void()>& work) {
  std::vector<std::future<void>> helpers;
  try {
    while (helpers.size() + 1 < count) helpers.push_back(std::async(std::launch::async, work));
  } catch (const std::system_error&) {
    // The others do its share.
  }
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

// Keeps one copy of each result as it comes, so that memory grows only with those that differ.
class Results {
 public:
  explicit Results(std::span<const Variant> variants)
      : variants_(variants), places_(variants.size()) {}

  bool has_failed() const { return has_failed_; }

  void add(size_t index, Result<Words> result) {
    const std::lock_guard lock(mutex_);
    if (result) {
      places_[index] = distinct_.emplace(std::move(*result), SIZE_MAX).first;
    } else {
      errors_.emplace(index, about(variants_[index], result.error()));
      has_failed_ = true;
    }
  }

  // Variants begin in order and those begun are finished, so the first error is always the same.
  VariantSet finish() {
    if (has_failed_) throw Failure{errors_.begin()->second};
    VariantSet set;
    for (size_t i = 0; i < variants_.size(); ++i) {
      auto& [words, number] = *places_[i];
      if (number == SIZE_MAX) {
        number = set.modules.size();
        set.modules.push_back(words);
      }
      set.variants.push_back({variants_[i].name, number});
    }
    return set;
  }

 private:
  std::span<const Variant> variants_;
  std::mutex mutex_;
  std::map<Words, size_t> distinct_;
  std::vector<std::map<Words, size_t>::iterator> places_;
  std::map<size_t, Diagnostic> errors_;
  std::atomic<bool> has_failed_ = false;
};

// A fixed constant that nothing uses lends its name and its place to any other of the same value,
// which would make equal code differ. So scalars get no names, and stand in order behind their
// type.
Words with_constants_in_order(std::span<const uint32_t> words, uint32_t max_id_bound) {
  const std::unique_ptr<ir::Module> module = load_module(words);
  std::vector<ir::Constant> scalars;
  for (const auto constant : module->section<ir::Constant>(Section::Globals)) {
    if (constant.type().is_scalar()) scalars.push_back(constant);
  }
  std::ranges::stable_sort(scalars, std::greater(), &ir::Constant::bits);
  for (const ir::Constant scalar : scalars) {
    ir::remove_annotations(scalar, [](ir::Inst annotation) { return annotation.is(Op::Name); });
    scalar.set_location(scalar.type().location());
    if (const ir::Inst next = scalar.type().next(); next != scalar) scalar.move_before(next);
  }
  module->edited = true;
  return ir::write(*module, max_id_bound);
}

// A mistake in the last row is reported before the work on the first.
void check_settings(std::span<const uint32_t> module, std::span<const Variant> variants) {
  const Constants constants(*load_module(module));
  for (const Variant& variant : variants) {
    const auto values = catch_failures([&] { return constants.resolve(variant.settings); });
    if (!values) throw Failure{about(variant, values.error())};
  }
}

}  // namespace

Result<std::vector<Variant>> combine_variants(std::span<const SpecChoices> choices,
                                              std::span<const Variant> rows) {
  return catch_failures([&] {
    uint64_t combinations = 1;
    for (const SpecChoices& choice : choices) {
      if (choice.values.empty())
        fail(ErrorKind::InvalidArgument, "'{}' is given no value", choice.constant);
      check_count(combinations *= choice.values.size());
    }
    const Variant empty;
    if (rows.empty()) rows = {&empty, 1};
    check_count(combinations * rows.size());
    std::vector<Variant> variants;
    for (uint64_t i = 0; i < combinations * rows.size(); ++i) {
      Variant& variant = variants.emplace_back(rows[i / combinations]);
      uint64_t period = combinations;
      for (const auto& [constant, values] : choices) {
        period /= values.size();
        const std::string& value = values[i / period % values.size()];
        variant.settings.push_back({constant, value});
        if (values.size() > 1)
          variant.name += fmt::format("{}{}={}", variant.name.empty() ? "" : ",", constant, value);
      }
    }
    check_names(variants);
    return variants;
  });
}

Result<VariantSet> specialize_all(std::span<const uint32_t> module,
                                  std::span<const Variant> variants, const Pipeline& passes,
                                  const OptimizeOptions& options,
                                  const VariantSetOptions& variant_options) {
  return catch_failures([&] {
    check_count(variants.size());
    check_names(variants);
    validate_input(module, passes, options);
    check_settings(module, variants);
    const Pipeline whole = with_a_recipe(passes);
    // Equal code must have equal ids, however many were used up on the way to it.
    const bool is_canonical = whole.steps().back().pass == find_pass("--canonicalize-ids");
    Pipeline numbering;
    append(numbering, is_canonical ? "--canonicalize-ids" : "--compact-ids");
    const OptimizeOptions unchecked{
        .env = options.env, .max_id_bound = options.max_id_bound, .validate_input = false};
    const auto make = [&](const Variant& variant) {
      const Words made = specialize_valid(module, variant.settings, whole, options);
      return value_of(
          optimize(with_constants_in_order(made, options.max_id_bound), numbering, unchecked));
    };

    Results results(variants);
    std::atomic<size_t> begun = 0;
    std::atomic<size_t> done = 0;
    const size_t wanted = variant_options.threads != 0 ? variant_options.threads
                                                       : std::thread::hardware_concurrency();
    run_on_threads(std::min({wanted, variants.size(), platform::thread_allowance()}), [&] {
      for (size_t i = 0; !results.has_failed() && (i = begun++) < variants.size(); ++done) {
        if (variant_options.on_progress)
          variant_options.on_progress(done, variants.size(), variants[i].name);
        results.add(i, catch_failures([&] { return make(variants[i]); }));
      }
    });
    return results.finish();
  });
}

}  // namespace spur
