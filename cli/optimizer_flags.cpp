#include "optimizer_flags.hpp"

#include "spur/text.hpp"
#include "support/failure.hpp"
#include "validator_flags.hpp"

namespace spur::cli {
namespace {

void print_snapshot(std::string_view flag, std::span<const uint32_t> module) {
  const Result<std::string> text = disassemble(module, {.header = false});
  if (!text) throw Failure{text.error()};
  const std::string when = flag.empty() ? "after last pass" : fmt::format("before pass {}", flag);
  print_note(fmt::format("; IR {}\n{}\n", when, *text));
}

void print_timing(std::string_view step, std::chrono::nanoseconds time) {
  const std::chrono::duration<double, std::milli> milliseconds = time;
  print_note(fmt::format("{:10.3f} ms  {}\n", milliseconds.count(), step));
}

void print_bisect_stop(std::string_view last_pass, std::string_view place) {
  print_note(last_pass.empty()
                 ? "note: --bisect-limit stopped the run before the first pass\n"
                 : fmt::format("note: --bisect-limit stopped the run after '{}' on {}\n", last_pass,
                               place));
}

}  // namespace

void declare_optimizer_flags(Options& options, OptimizeOptions& settings) {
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

}  // namespace spur::cli
