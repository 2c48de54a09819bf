#include "check_report.hpp"
#include "commands.hpp"
#include "input.hpp"
#include "output.hpp"
#include "platform/files.hpp"
#include "support/failure.hpp"
#include "validator_flags.hpp"

namespace spur::cli {
namespace {

// The statuses from 0 to 2 are verdicts.
constexpr int kTrouble = 3;

// Validating here lets an error point into its own file.
std::span<const uint32_t> read_valid(Input& input, std::optional<TargetEnv> env,
                                     const CheckOptions& settings) {
  const std::span<const uint32_t> words = input.read_module(env);
  ValidateOptions validation = settings.validation;
  validation.extra_rules = false;
  validation.max_errors = 1;
  const std::vector<ValidationError> errors = validate(words, settings.env, validation);
  if (!errors.empty()) throw input.locate(to_diagnostic(errors[0]));
  return words;
}

int compare(Options& options) {
  std::vector<std::string> paths;
  std::optional<TargetEnv> env;
  CheckOptions settings;
  uint32_t seed = 1;
  uint32_t millions = settings.max_steps / 1'000'000;
  bool as_json = false;
  options.operands(paths);
  options.describe_operand("BEFORE", "The module that is taken to be right");
  options.describe_operand("AFTER", "The module that should stand for it");
  options.target_env(env);
  options.number("--seed", "Choose other inputs", seed);
  options.number("--effort", "Run about this many million instructions", millions);
  options.flag("--default-spec-constants", "Try only the defaults of specialization constants",
               settings.varies_specialization, false);
  options.value("--format", "FORMAT", "text (the default) or json", [&](const std::string& name) {
    if (name != "text" && name != "json")
      fail(ErrorKind::InvalidArgument, "'{}' is neither 'text' nor 'json'", name);
    as_json = name == "json";
  });
  declare_validator_flags(options, settings.validation);
  options.number("--max-id-bound", "The largest id bound that a module may have",
                 settings.validation.limits.id_bound);
  options.parse();
  if (paths.size() != 2)
    fail(ErrorKind::InvalidArgument, "check compares two modules, but was given {}", paths.size());
  if (paths[0] == "-" && paths[1] == "-")
    fail(ErrorKind::InvalidArgument, "only one module can come from standard input");
  settings.env = env.value_or(kDefaultTargetEnv);
  settings.seed = seed;
  settings.max_steps = uint64_t{millions} * 1'000'000;

  Input before(paths[0]);
  const std::span<const uint32_t> first = read_valid(before, env, settings);
  Input after(paths[1]);
  const CheckReport report = after.check(check(first, read_valid(after, env, settings), settings));
  write_text(platform::OutputFile("-"), as_json ? to_json(report) : to_text(report));
  return static_cast<int>(report.verdict);
}

void run(Options& options) {
  try {
    throw Finished{compare(options)};
  } catch (const Finished&) {
    throw;
  } catch (...) {
    print_error(options.dialect(), current_error());
    throw Finished{kTrouble};
  }
}

}  // namespace

extern const Command check_command{"check", "Run two modules and compare what they do", run};

}  // namespace spur::cli
