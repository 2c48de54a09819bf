#include <algorithm>
#include <cstdlib>

#include "commands.hpp"
#include "input.hpp"
#include "optimize/pass_table.hpp"
#include "output.hpp"
#include "platform/files.hpp"
#include "platform/interrupts.hpp"
#include "platform/process.hpp"
#include "progress.hpp"
#include "script_test.hpp"
#include "spur/reduce.hpp"
#include "support/failure.hpp"
#include "suspect.hpp"
#include "validator_flags.hpp"

namespace spur::cli {
namespace {

struct Request {
  std::string input_path;
  std::string output_path;
  std::optional<TargetEnv> env;
  ScriptTest::Settings script;
  Pipeline suspect;  // The test, if there is no script.
  ReduceOptions settings;
};

std::chrono::duration<double> parse_seconds(const std::string& text) {
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !(seconds > 0))
    fail(ErrorKind::InvalidArgument, "'{}' is not a positive number of seconds", text);
  return std::chrono::duration<double>(seconds);
}

std::shared_ptr<const reduction::Finder> finder_named(const std::string& name) {
  std::vector<std::string_view> names;
  for (const auto& finder : reduction::builtin_finders()) {
    if (finder->name() == name) return finder;
    names.push_back(finder->name());
  }
  fail(ErrorKind::InvalidArgument, "unknown finder '{}'{}", name, suggestion(name, names));
}

void declare_search(Options& options, ReduceOptions& settings, reduction::Finders& chosen) {
  options.number("-j", "Run this many tests at once; the result is the same", settings.jobs);
  options.value("--step-limit", "N", "Stop after this many candidates",
                [&settings](const std::string& text) { settings.step_limit = parse_count(text); });
  options.number("--target-function", "Change only the function with this id; 0 for all",
                 settings.target_function);
  options.flag("--no-undef", "Bring in no OpUndef, and zero locals that lose a store",
               settings.allow_undef, false);
  options.flag("--keep-defined", "Refuse candidates that add undefined behaviour",
               settings.keep_defined);
  options.flag("--keep-ids", "Do not renumber the result", settings.compact_ids, false);
  options.value("--finder", "NAME", "Use only this finder; may be repeated",
                [&chosen](const std::string& name) { chosen.push_back(finder_named(name)); });
  options.flag("--list-finders", "List the finders", [] {
    for (const auto& finder : reduction::builtin_finders())
      print(fmt::format("{}\n", finder->name()));
    throw Finished();
  });
}

void declare_validity(Options& options, ReduceOptions& settings) {
  options.flag("--allow-invalid", "Validate neither the input nor the candidates",
               settings.allow_invalid);
  options.flag("--fail-on-validation-error", "Stop if a finder makes an invalid module",
               settings.fail_on_validation_error);
  declare_validator_flags(options, settings.validation);
  options.number("--max-id-bound", "The largest id bound that a module may have",
                 settings.validation.limits.id_bound);
}

Request parse_request(Options& options) {
  Request request;
  std::vector<std::string> operands;
  reduction::Finders chosen;
  options.operands(operands);
  options.describe_operand("FILE", "The input; - for standard input");
  options.describe_operand("TEST", "A program that exits with 0 if a module is interesting");
  options.describe_operand("ARGUMENTS", "For TEST, before the module's path; flags need -- first");
  options.output(request.output_path);
  options.target_env(request.env);
  options.value("--timeout", "SECONDS", "End a test that takes longer, and count it as a no",
                [&](const std::string& text) { request.script.timeout = parse_seconds(text); });
  options.value("--temp-file-prefix", "PREFIX", "How the candidates' names begin (default: temp_)",
                [&](const std::string& prefix) { request.script.file_prefix = prefix; });
  options.value("--changed-by", "FLAG",
                "In place of TEST: this pass changes what the module does; may be repeated",
                [&](const std::string& flag) {
                  if (const std::optional<Diagnostic> error = request.suspect.add(flag))
                    throw Failure{*error};
                });
  declare_search(options, request.settings, chosen);
  declare_validity(options, request.settings);
  options.parse();

  const bool has_suspect = !request.suspect.steps().empty();
  if (has_suspect && operands.size() > 1)
    fail(ErrorKind::InvalidArgument, "--changed-by and a test exclude each other");
  if (operands.size() < (has_suspect ? 1 : 2))
    fail(ErrorKind::InvalidArgument,
         "name an input, and a test that exits with 0 if it is interesting");
  if (request.output_path.empty()) fail(ErrorKind::InvalidArgument, "no output; name one with -o");
  request.input_path = operands.front();
  request.script.command.assign(operands.begin() + 1, operands.end());
  request.settings.env = request.env.value_or(kDefaultTargetEnv);
  request.settings.jobs = std::min<size_t>(request.settings.jobs, platform::thread_allowance());
  if (!chosen.empty()) request.settings.finders = std::move(chosen);
  return request;
}

[[noreturn]] void explain(const Diagnostic& error, const Input& input) {
  if (!one_of(error.kind, ErrorKind::InvalidBinary, ErrorKind::InvalidModule)) throw Failure{error};
  InputError located = input.locate(error);
  if (error.kind == ErrorKind::InvalidModule)
    located.excerpt += "note: --allow-invalid reduces a module that fails validation\n";
  throw located;
}

std::string summarize(size_t input_words, const Reduction& result, uint64_t timeouts,
                      const std::string& time) {
  std::string text = fmt::format("{} -> {} bytes, {} tests", input_words * sizeof(uint32_t),
                                 result.module.size() * sizeof(uint32_t), result.tests);
  if (timeouts != 0) text += fmt::format(" ({} timed out)", timeouts);
  text += ", " + time;
  if (result.ending == Reduction::Ending::StepLimit) text += "; stopped at the step limit";
  if (platform::interrupt_status()) text += "; interrupted";
  return text + '\n';
}

void end_if_interrupted() {
  if (const std::optional<int> status = platform::interrupt_status()) throw Finished{*status};
}

void run(Options& options) {
  Request request = parse_request(options);
  const platform::OutputFile output(request.output_path);
  Input input(request.input_path);
  const std::span<const uint32_t> words = input.read_module(request.env);

  platform::catch_interrupts();
  ScriptTest script(std::move(request.script));
  Progress progress;
  progress.show("testing the input");
  ReduceOptions& settings = request.settings;
  settings.should_stop = [] { return platform::interrupt_status().has_value(); };
  settings.on_progress = [&](const ReduceProgress& now) {
    progress.show(
        fmt::format("{} bytes  {} tests  {}", now.words * sizeof(uint32_t), now.tests, now.finder));
  };
  settings.on_warning = [&](std::string_view text) {
    progress.print(fmt::format("{}: warning: {}\n", input.name(), text));
  };
  const auto save = [&](std::span<const uint32_t> best) { write_module(output, best); };
  if (output.is_replaced()) settings.on_best = save;

  const Suspect suspect(request.suspect, {.env = settings.env, .validation = settings.validation});
  const auto is_interesting = [&](std::span<const uint32_t> candidate) {
    return request.suspect.steps().empty() ? script.is_interesting(candidate)
                                           : suspect.changes(candidate);
  };
  const Result<Reduction> result = reduce(words, is_interesting, settings);
  if (!result) {
    end_if_interrupted();
    explain(result.error(), input);
  }
  if (!output.is_replaced()) save(result->module);
  progress.print(summarize(words.size(), *result, script.timeouts(), progress.elapsed()));
  end_if_interrupted();
}

}  // namespace

extern const Command reduce_command{"reduce", "Shrink a module while a test finds it interesting",
                                    run};

}  // namespace spur::cli
