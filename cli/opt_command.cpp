#include "batch.hpp"
#include "check_report.hpp"
#include "commands.hpp"
#include "input.hpp"
#include "output.hpp"
#include "output_folder.hpp"
#include "pass_flags.hpp"
#include "support/failure.hpp"
#include "suspect.hpp"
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

// Throws if `after` does something else than `before`, and leaves a small module that shows it.
void check_result(const Suspect& suspect, const Input& input, std::span<const uint32_t> before,
                  std::span<const uint32_t> after, const std::string& report_path,
                  Dialect dialect) {
  const CheckReport report = input.check(suspect.compare(before, after));
  if (report.verdict == CheckReport::Verdict::Undecided)
    print_warning(dialect, input.name(), "the result is not checked: " + report.reason);
  if (!report.difference) return;
  protect_source(report_path);
  write_module(platform::OutputFile(report_path), suspect.reduce(before));
  throw InputError{
      .message = fmt::format("the module's behaviour changes at {}", suspect.name_culprit(before)),
      .place = input.name(),
      .excerpt = fmt::format("{}note: '{}' is a reduced module that shows it\n", to_text(report),
                             report_path)};
}

struct Job {
  Dialect dialect = Dialect::Spur;
  std::optional<TargetEnv> env;
  OptimizeOptions settings;
  const PassFlags* passes = nullptr;
  bool checks = false;

  // Returns the output's size.
  size_t run(const std::string& input_path, const std::string& output_path) const {
    const platform::OutputFile output(output_path);
    Input input(input_path);
    OptimizeOptions own = settings;
    own.on_warning = [&](std::string_view text) { print_warning(dialect, input.name(), text); };
    own.on_idle_flag = own.on_warning;
    const std::span<const uint32_t> module = input.read_module(env);
    const Pipeline pipeline = passes->pipeline_for(input, module, own.on_warning);
    const std::vector<uint32_t> words = input.check(optimize(module, pipeline, own));
    if (checks) {
      const std::string report_path =
          (output.is_replaced() ? output_path : kDefaultOutput) + ".reduced";
      check_result(Suspect(pipeline, own), input, module, words, report_path, dialect);
    }
    write_module(output, words);
    return std::span(words).size_bytes();
  }
};

void run_batch(const Job& job, const Batch& batch, const std::string& folder) {
  const std::span<const BatchFile> files = batch.files();
  const std::vector<std::string> outputs = prepare_outputs(files, folder);
  std::vector<size_t> sizes(files.size());
  std::vector<std::optional<InputError>> errors(files.size());
  batch.run([&](size_t i) {
    try {
      protect_source(outputs[i]);
      sizes[i] = job.run(files[i].path, outputs[i]);
    } catch (...) {
      errors[i] = current_error();
    }
  });

  size_t failures = 0;
  uint64_t before = 0;
  uint64_t after = 0;
  for (size_t i = 0; i < files.size(); ++i) {
    if (std::optional<InputError>& error = errors[i]) {
      if (error->place.empty()) error->place = files[i].path;
      if (job.dialect == Dialect::SpirvTools) error->excerpt += "  in " + files[i].path + '\n';
      print_error(job.dialect, *error);
      ++failures;
    } else {
      before += files[i].bytes;
      after += sizes[i];
    }
  }
  batch.print_summary(failures, fmt::format("{} -> {} bytes", before, after));
  if (failures != 0) throw Finished{1};
}

void run(Options& options) {
  std::string output_path;
  std::string output_folder;
  Job job;
  job.dialect = options.dialect();
  Batch batch(options);
  options.output(output_path);
  options.value("--out-dir", "FOLDER", "Write each output here, under its input's relative path",
                [&output_folder](const std::string& path) { output_folder = path; });
  options.target_env(job.env);
  declare_settings(options, job.settings);
  options.flag("--check", "Run the input and the result, and write nothing if they differ",
               job.checks);
  PassFlags passes(options);
  job.passes = &passes;
  options.parse();
  job.settings.env = job.env.value_or(kDefaultTargetEnv);

  if (output_path.empty() && output_folder.empty())
    fail(ErrorKind::InvalidArgument, "no output; name one with -o, or a folder with --out-dir");
  if (!output_path.empty() && !output_folder.empty())
    fail(ErrorKind::InvalidArgument, "-o and --out-dir exclude each other");
  batch.find_files(output_folder);
  if (!output_folder.empty()) return run_batch(job, batch, output_folder);
  if (const std::span<const BatchFile> files = batch.files(); files.size() > 1)
    fail(ErrorKind::InvalidArgument,
         "-o takes one input file, not both '{}' and '{}'; use --out-dir for several",
         files[0].path, files[1].path);
  if (!batch.is_single())
    fail(ErrorKind::InvalidArgument,
         "-o takes one input file; use --out-dir for a folder or a list");
  job.run(batch.files()[0].path, output_path);
}

}  // namespace

extern const Command opt_command{"opt", "Optimize modules", run};

}  // namespace spur::cli
