// The steps of specialize(), for those who take them apart. They throw Failures.
#pragma once

#include "spur/specialize.hpp"
#include "support/failure.hpp"

namespace spur::specializing {

template <typename T>
T value_of(Result<T> result) {
  if (!result) throw Failure{result.error()};
  return std::move(*result);
}

void append(Pipeline& passes, std::string_view flag);
void append(Pipeline& passes, std::span<const Pipeline::Step> steps);
bool is_recipe(const Pipeline::Step& step);
// With -O in front, unless they hold a recipe.
Pipeline with_a_recipe(const Pipeline& passes);

// As optimize() would, before it runs `passes`.
void validate_input(std::span<const uint32_t> module, const Pipeline& passes,
                    const OptimizeOptions& options);

// The module with those constants plain, and nothing folded: what a result is compared with.
std::vector<uint32_t> fix_constants(std::span<const uint32_t> module,
                                    std::span<const SpecSetting> settings);

// specialize() on a module that validate_input() has seen, with just the passes that are given.
std::vector<uint32_t> specialize_valid(std::span<const uint32_t> module,
                                       std::span<const SpecSetting> settings,
                                       const Pipeline& passes, const OptimizeOptions& options);

[[noreturn]] void fail_for_values(std::string_view reason);

}  // namespace spur::specializing
