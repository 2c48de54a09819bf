#include "amber/script.hpp"
#include "check_report.hpp"
#include "commands.hpp"
#include "input.hpp"
#include "output.hpp"
#include "platform/files.hpp"
#include "support/failure.hpp"
#include "support/path.hpp"
#include "validator_flags.hpp"

namespace spur::cli {
namespace {

void show(std::string_view text) { write_text(platform::OutputFile("-"), text); }

void run_script(const Input& input, const std::string& path, std::optional<TargetEnv> env,
                const RunOptions& settings) {
  const auto locate = [&](const amber::ScriptError& error) {
    return InputError{.message = error.message,
                      .place = fmt::format("{}:{}", input.name(), error.line)};
  };
  try {
    const auto [expectations, failures] =
        amber::run_script(input.contents(), to_path(path).parent_path(), env, settings);
    for (const amber::ScriptError& failure : failures) print_error(Dialect::Spur, locate(failure));
    show(fmt::format("{} of {} expectations hold\n", expectations - failures.size(), expectations));
    if (!failures.empty()) throw Finished{1};
  } catch (const amber::ScriptError& error) {
    throw locate(error);
  }
}

void run_module(Input& input, std::optional<TargetEnv> env, RunOptions settings) {
  settings.env = env.value_or(kDefaultTargetEnv);
  const RunReport report = input.check(spur::run(input.read_module(env), settings));
  std::string text;
  for (const NamedValue& output : report.outputs)
    text += fmt::format("{} = {}\n", output.place, output.value);
  show(text);
  if (report.fault) throw InputError{.message = describe(*report.fault), .place = input.name()};
}

void run(Options& options) {
  std::string path = "-";
  std::optional<TargetEnv> env;
  RunOptions settings;
  uint32_t seed = 1;
  uint32_t millions = settings.max_steps / 1'000'000;
  options.input(path);
  options.target_env(env);
  options.value("--entry-point", "NAME", "Run this one of a module, not the first",
                [&](const std::string& name) { settings.entry_point = name; });
  options.number("--seed", "Choose other inputs for a module", seed);
  options.number("--workgroups", "Run this many workgroups of a module, along x",
                 settings.workgroups[0]);
  options.number("--subgroup-size", "The invocations in a subgroup (default: 32)",
                 settings.subgroup_size);
  options.number("--effort", "Stop after about this many million instructions", millions);
  options.flag("--trace", "Show each step of one invocation", [&] {
    settings.on_trace = [](std::string_view instruction, std::string_view value) {
      show(fmt::format("{}{}{}\n", instruction, value.empty() ? "" : "  ; ", value));
    };
  });
  options.number("--invocation", "The one that --trace follows, counted from 0",
                 settings.traced_invocation);
  declare_validator_flags(options, settings.validation);
  options.parse();
  settings.seed = seed;
  settings.max_steps = uint64_t{millions} * 1'000'000;
  settings.on_print = [](uint32_t invocation, std::string_view line) {
    show(fmt::format("[{}] {}{}", invocation, line, line.ends_with('\n') ? "" : "\n"));
  };

  Input input(path);
  if (amber::is_script(input.contents())) {
    if (!settings.entry_point.empty() || seed != 1 || settings.workgroups[0] != 1)
      fail(ErrorKind::InvalidArgument, "a script names its own entry point, inputs and workgroups");
    return run_script(input, path, env, settings);
  }
  if (path.ends_with(".amber"))
    throw InputError{.message = "AmberScript begins with #!amber, and VkScript with a [section]",
                     .place = path + ":1"};
  run_module(input, env, settings);
}

}  // namespace

extern const Command run_command{"run", "Run a module or a script of Amber, with no GPU", run};

}  // namespace spur::cli
