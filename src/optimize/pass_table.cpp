#include "optimize/pass_table.hpp"

#include <algorithm>
#include <charconv>

#include "optimize/table/loops.hpp"
#include "spur/optimize.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

constexpr std::span<const PassInfo> (*kGroups[])() = {
    recipe_rows,    engine_rows,         rewrite_rows,
    loop_rows,      specialization_rows, housekeeping_rows,
    interface_rows, portability_rows,    instrumentation_rows,
};

Pipeline::Step parse_flag(std::string_view flag) {
  const size_t equals = flag.find('=');
  const std::string_view name = flag.substr(0, equals);
  const PassInfo* pass = find_pass(name);
  if (!pass) fail(ErrorKind::InvalidArgument, "unknown flag '{}'", name);
  if (equals == std::string_view::npos) {
    if (!pass->argument.empty() && !pass->argument.starts_with('['))
      fail(ErrorKind::InvalidArgument, "{} needs an argument: {}={}", name, name, pass->argument);
    return {pass, {}};
  }
  if (pass->argument.empty()) fail(ErrorKind::InvalidArgument, "{} takes no argument", name);
  const std::string_view argument = flag.substr(equals + 1);
  try {
    if (pass->check_argument) pass->check_argument(argument);
  } catch (const Failure& failure) {
    fail(ErrorKind::InvalidArgument, "{}: {}", name, failure.diagnostic.message);
  }
  return {pass, std::string(argument)};
}

}  // namespace

const PassInfo* find_pass(std::string_view flag) {
  for (const auto rows : kGroups) {
    for (const PassInfo& pass : rows()) {
      if (pass.flag == flag) return &pass;
    }
  }
  return nullptr;
}

uint32_t parse_count(std::string_view text) {
  uint32_t count = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  if (error != std::errc() || stop != end)
    fail(ErrorKind::InvalidArgument, "'{}' is not a whole number from 0 to 4294967295", text);
  return count;
}

std::vector<PassDescription> describe_passes() {
  std::vector<PassDescription> all;
  for (const auto rows : kGroups) {
    for (const PassInfo& pass : rows()) all.push_back({pass.flag, pass.argument, pass.summary});
  }
  std::ranges::sort(all, {}, &PassDescription::flag);
  return all;
}

std::optional<Diagnostic> Pipeline::add(std::string_view flag) { return add(flag, false); }

std::optional<Diagnostic> Pipeline::add(std::string_view flag, bool preserve_interface) {
  Result<Step> step = catch_failures([&] { return parse_flag(flag); });
  if (!step) return step.error();
  step->preserve_interface = preserve_interface;
  steps_.push_back(std::move(*step));
  share_peeling_threshold(steps_);
  return std::nullopt;
}

}  // namespace spur
