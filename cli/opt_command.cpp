#include <cstdio>
#include <map>

#include "batch.hpp"
#include "commands.hpp"
#include "input.hpp"
#include "pass_flags.hpp"
#include "support/failure.hpp"
#include "support/path.hpp"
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

struct Job {
  Dialect dialect = Dialect::Spur;
  std::optional<TargetEnv> env;
  OptimizeOptions settings;
  Pipeline pipeline;

  // Returns the output's size.
  size_t run(const std::string& input_path, const std::string& output_path) const {
    const platform::OutputFile output(output_path);
    Input input(input_path);
    OptimizeOptions own = settings;
    own.on_warning = [&](std::string_view text) { print_warning(dialect, input.name(), text); };
    const std::vector<uint32_t> words =
        input.check(optimize(input.read_module(env), pipeline, own));
    output.write(std::as_bytes(std::span(words)));
    return std::span(words).size_bytes();
  }
};

// Makes their folders, and fails if two files would be written to one place.
std::vector<std::string> prepare_outputs(std::span<const BatchFile> files,
                                         const std::string& folder) {
  std::vector<std::string> paths;
  std::map<std::string, std::string_view> sources;
  for (const BatchFile& file : files) {
    if (file.path == "-") fail(ErrorKind::InvalidArgument, "--out-dir needs named input files");
    std::string path = folder + '/' + file.relative_path;
    if (path.ends_with(".spvasm")) path.resize(path.size() - std::string_view("asm").size());
    if (const auto [other, is_new] = sources.emplace(path, file.path); !is_new)
      fail(ErrorKind::InvalidArgument, "'{}' and '{}' would both be written to '{}'", other->second,
           file.path, path);
    paths.push_back(std::move(path));
  }
  std::string made;
  for (const auto& [path, source] : sources) {
    const std::string parent = to_path(path).parent_path().string();
    std::error_code error;
    if (std::exchange(made, parent) != parent)
      std::filesystem::create_directories(to_path(parent), error);
    if (error) fail(ErrorKind::InvalidArgument, "cannot make '{}': {}", parent, error.message());
  }
  return paths;
}

void run_batch(const Job& job, const Batch& batch, const std::string& folder) {
  const std::span<const BatchFile> files = batch.files();
  const std::vector<std::string> outputs = prepare_outputs(files, folder);
  std::vector<size_t> sizes(files.size());
  std::vector<std::optional<InputError>> errors(files.size());
  batch.run([&](size_t i) {
    try {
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
  options.flag("--list-passes", "List the passes", [] {
    print(list_passes());
    throw Finished();
  });
  options.family(pass_flags(job.pipeline));
  options.parse();
  job.settings.env = job.env.value_or(kDefaultTargetEnv);

  if (output_path.empty() && output_folder.empty())
    fail(ErrorKind::InvalidArgument, "no output; name one with -o, or a folder with --out-dir");
  if (!output_path.empty() && !output_folder.empty())
    fail(ErrorKind::InvalidArgument, "-o and --out-dir exclude each other");
  batch.find_files(output_folder);
  if (!output_folder.empty()) return run_batch(job, batch, output_folder);
  if (!batch.is_single())
    fail(ErrorKind::InvalidArgument,
         "-o takes one input file; use --out-dir for several or for a folder");
  job.run(batch.files()[0].path, output_path);
}

}  // namespace

extern const Command opt_command{"opt", "Optimize modules", run};

}  // namespace spur::cli
