#include <algorithm>
#include <map>
#include <set>

#include "batch.hpp"
#include "build_outputs.hpp"
#include "check_report.hpp"
#include "commands.hpp"
#include "optimize/pass_table.hpp"
#include "optimizer_flags.hpp"
#include "output.hpp"
#include "output_folder.hpp"
#include "pass_flags.hpp"
#include "platform/files.hpp"
#include "spec_flags.hpp"
#include "specialize/steps.hpp"
#include "spur/stages.hpp"
#include "support/path.hpp"

namespace spur::cli {
namespace {

using specializing::value_of;

struct Job {
  // `indexes` are those of its files.
  std::vector<OptimizedStage> run(std::span<const BatchFile> files,
                                  std::span<const size_t> indexes) const {
    std::vector<StageModule> stages;
    for (const size_t index : indexes) {
      Input input(files[index].path);
      const std::span<const uint32_t> words = input.read_module(env);
      stages.push_back({input.name(), {words.begin(), words.end()}});
    }
    std::vector<OptimizedStage> results =
        value_of(optimize_stages(stages, passes, settings, constants, choice));
    if (checks) check(stages, results);
    for (OptimizedStage& result : results) result.index = indexes[result.index];
    return results;
  }

  void check(std::span<const StageModule> before, std::span<const OptimizedStage> results) const {
    std::vector<StageModule> after(before.size());
    for (const OptimizedStage& result : results) after[result.index] = result.module;
    CheckOptions checking{.env = settings.env, .validation = settings.validation};
    checking.validation.before_hlsl_legalization |= std::ranges::any_of(
        passes.steps(),
        [](const Pipeline::Step& step) { return step.pass->flag == "--legalize-hlsl"; });
    const CheckReport report = value_of(check_stages(before, after, checking, constants, choice));
    if (report.verdict == CheckReport::Verdict::Undecided)
      print_note(fmt::format("warning: the result is not checked: {}\n", report.reason));
    if (report.difference)
      throw InputError{.message = "the pipeline's behaviour changes", .excerpt = to_text(report)};
  }

  std::optional<TargetEnv> env;
  OptimizeOptions settings;
  Pipeline passes;
  std::vector<SpecSetting> constants;
  StageChoice choice;
  bool checks = false;
};

// The files of each pipeline.
std::vector<std::vector<size_t>> find_pipelines(std::span<const BatchFile> files,
                                                bool goes_by_name) {
  std::map<std::string, std::vector<size_t>> by_name;
  for (size_t i = 0; i < files.size(); ++i) {
    const std::string& path = files[i].path;
    const size_t dot = path.find('.', path.find_last_of("/\\") + 1);
    by_name[goes_by_name ? path.substr(0, dot) : ""].push_back(i);
  }
  std::vector<std::vector<size_t>> pipelines;
  for (auto& [name, indexes] : by_name) pipelines.push_back(std::move(indexes));
  return pipelines;
}

// What came of each pipeline. One that failed has no stages.
std::vector<std::vector<OptimizedStage>> run_many(const Job& job, const Batch& batch,
                                                  std::span<const std::vector<size_t>> pipelines) {
  const std::span<const BatchFile> files = batch.files();
  std::vector<size_t> pipeline_led_by(files.size(), SIZE_MAX);
  for (size_t i = 0; i < pipelines.size(); ++i) pipeline_led_by[pipelines[i][0]] = i;
  std::vector<std::vector<OptimizedStage>> results(pipelines.size());
  std::vector<std::optional<InputError>> errors(pipelines.size());
  batch.run([&](size_t file) {
    const size_t i = pipeline_led_by[file];
    try {
      if (i != SIZE_MAX) results[i] = job.run(files, pipelines[i]);
    } catch (...) {
      errors[i] = current_error();
      if (errors[i]->place.empty()) errors[i]->place = files[file].path;
    }
  });
  for (const std::optional<InputError>& error : errors) {
    if (error) print_error(Dialect::Spur, *error);
  }
  return results;
}

void print_totals(const Batch& batch, std::span<const OptimizedStage> stages, size_t failures) {
  const auto change = [&](uint32_t StageSize::*field) {
    uint64_t before = 0;
    uint64_t after = 0;
    for (const OptimizedStage& stage : stages) {
      before += stage.before.*field;
      after += stage.after.*field;
    }
    return fmt::format("{} -> {}", before, after);
  };
  batch.print_summary(failures,
                      fmt::format("{} locations, {} instructions", change(&StageSize::locations),
                                  change(&StageSize::instructions)));
}

void run(Options& options) {
  std::string output_folder;
  std::vector<SpecChoices> choices;
  bool goes_by_name = false;
  Job job;
  Batch batch(options);
  options.value("--out-dir", "FOLDER", "Write each stage here, under its input's name",
                [&output_folder](const std::string& path) { output_folder = path; });
  options.flag("--by-name", "Take many pipelines: sky.vert.spv and sky.frag.spv make one",
               goes_by_name);
  options.value("--entry-point", "NAME", "Choose this stage, where modules have several of a kind",
                [&job](const std::string& name) { job.choice.entry_points.push_back(name); });
  options.flag("--drop-other-stages", "Remove the graphics entry points that are not chosen",
               job.choice.drop_others);
  BuildOutputs build(options);
  declare_specialize(options, "Fix a constant in the stages that have it, by name or SpecId",
                     choices);
  options.target_env(job.env);
  declare_optimizer_flags(options, job.settings);
  options.flag("--check", "Run the stages end to end, and write nothing if the results differ",
               job.checks);
  PassFlags passes(options);
  options.parse();
  job.settings.env = job.env.value_or(kDefaultTargetEnv);
  job.settings.on_warning = [](std::string_view text) {
    print_note(fmt::format("warning: {}\n", text));
  };
  job.settings.on_idle_flag = job.settings.on_warning;
  job.passes = passes.pipeline_without_next_stage();
  for (const auto& [constant, values] : choices) {
    if (values.size() != 1)
      fail(ErrorKind::InvalidArgument, "--specialize: '{}' can have only one value in a pipeline",
           constant);
    job.constants.push_back({constant, values[0]});
  }
  if (output_folder.empty() && !build.has_header())
    fail(ErrorKind::InvalidArgument,
         "no output; name a folder with --out-dir, or a file with --header");

  batch.find_files(output_folder);
  std::vector<BatchFile> files(batch.files().begin(), batch.files().end());
  // The stages of one pipeline belong side by side, wherever they come from.
  for (BatchFile& file : files) {
    if (!goes_by_name) file.relative_path = to_path(file.relative_path).filename().string();
  }
  std::vector<std::string> outputs;
  if (!output_folder.empty()) outputs = prepare_outputs(files, output_folder);
  std::vector<std::string> sources = batch.sources();
  std::ranges::copy(passes.sources(), std::back_inserter(sources));
  build.begin(std::move(sources), outputs);
  // Half a pipeline fits nothing, so all outputs are tried before any is written.
  for (const std::string& path : outputs) {
    protect_source(path);
    const platform::OutputFile writable(path);
  }

  const std::vector<std::vector<size_t>> pipelines = find_pipelines(files, goes_by_name);
  std::vector<OptimizedStage> stages;
  if (goes_by_name) {
    for (std::vector<OptimizedStage>& each : run_many(job, batch, pipelines))
      std::ranges::move(each, std::back_inserter(stages));
  } else {
    stages = job.run(files, pipelines[0]);
  }
  std::vector<EmbeddedShader> shaders;
  std::set<size_t> done;
  for (const OptimizedStage& stage : stages) {
    if (!done.insert(stage.index).second) continue;
    if (!outputs.empty())
      write_module(platform::OutputFile(outputs[stage.index]), stage.module.words);
    if (build.has_header())
      shaders.push_back({files[stage.index].relative_path, {{stage.module.words}, {}}});
  }
  const size_t failures = files.size() - done.size();
  goes_by_name ? print_totals(batch, stages, failures) : print_note(summarize(stages));
  if (failures != 0) throw Finished{1};
  build.finish(std::move(shaders), std::move(outputs));
}

}  // namespace

extern const Command pipeline_command{"pipeline",
                                      "Optimize the stages of a graphics pipeline together", run};

}  // namespace spur::cli
