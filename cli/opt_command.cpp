#include <cstdio>

#include "commands.hpp"
#include "input.hpp"
#include "pass_flags.hpp"
#include "support/failure.hpp"
#include "support/platform.hpp"
#include "validator_flags.hpp"

namespace spur::cli {
namespace {

void print_snapshot(std::string_view flag, std::span<const uint32_t> module) {
  const Result<std::string> text = disassemble(module, {.header = false});
  if (!text) throw Failure{text.error()};
  const std::string when = flag.empty() ? "after last pass" : fmt::format("before pass {}", flag);
  fmt::print(stderr, "; IR {}\n{}\n", when, *text);
}

void print_timing(std::string_view step, std::chrono::nanoseconds time) {
  const std::chrono::duration<double, std::milli> milliseconds = time;
  fmt::print(stderr, "{:10.3f} ms  {}\n", milliseconds.count(), step);
}

void print_bisect_stop(std::string_view last_pass) {
  fmt::print(stderr, "note: --bisect-limit stopped the run {}\n",
             last_pass.empty() ? "before the first pass" : fmt::format("after '{}'", last_pass));
}

void declare_settings(Options& options, OptimizeOptions& settings) {
  options.number("--max-id-bound", "The largest id bound that the output may have",
                 settings.max_id_bound);
  options.flag("--preserve-bindings", "Keep unused variables that have a binding",
               settings.preserve_bindings);
  options.flag("--preserve-spec-constants", "Keep unused specialization constants",
               settings.preserve_spec_constants);
  options.flag("--preserve-interface", "Keep unused variables that an entry point lists",
               settings.preserve_interface);
  options.number("--bisect-limit", "Stop after this many passes, and name the last",
                 settings.bisect_limit);
  settings.on_bisect_stop = print_bisect_stop;
  options.flag("--strict-float", "Change no floating-point result", settings.strict_float);
  settings.validate_output = options.dialect() == Dialect::Spur;
  options.flag("--skip-validation", "Do not validate the input", settings.validate_input, false);
  options.flag("--no-verify", "Do not validate the output", settings.validate_output, false);
  options.flag("--validate-after-all", "Validate the module after each pass",
               settings.validate_after_each_pass);
  declare_validator_flags(options, settings.validation);
  options.flag("--print-all", "Show the module before each pass and after the last",
               [&settings] { settings.on_snapshot = print_snapshot; });
  options.flag("--time-report", "Show how long each step took",
               [&settings] { settings.on_timing = print_timing; });
}

void run(Options& options) {
  std::string input_path = "-";
  std::string output_path;
  std::optional<TargetEnv> env;
  OptimizeOptions settings;
  Pipeline pipeline;
  options.input(input_path);
  options.output(output_path);
  options.target_env(env);
  declare_settings(options, settings);
  options.flag("--list-passes", "List the passes", [] {
    print(list_passes());
    throw Finished();
  });
  options.family(pass_flags(pipeline));
  options.parse();
  if (output_path.empty()) fail(ErrorKind::InvalidArgument, "no output; name one with -o");
  settings.env = env.value_or(kDefaultTargetEnv);

  const platform::OutputFile output(output_path);
  Input input(input_path);
  const std::vector<uint32_t> words =
      input.check(optimize(input.read_module(env), pipeline, settings));
  output.write(std::as_bytes(std::span(words)));
}

}  // namespace

extern const Command opt_command{"opt", "Optimize a module", run};

}  // namespace spur::cli
