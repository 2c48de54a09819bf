#include "batch.hpp"
#include "check_report.hpp"
#include "commands.hpp"
#include "input.hpp"
#include "optimizer_flags.hpp"
#include "output.hpp"
#include "output_folder.hpp"
#include "pass_flags.hpp"
#include "platform/files.hpp"
#include "progress.hpp"
#include "spec_flags.hpp"
#include "specialize/steps.hpp"
#include "suspect.hpp"
#include "variant_files.hpp"
#include "variant_table.hpp"

namespace spur::cli {
namespace {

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

// What came of one input.
struct Product {
  EmbeddedShader shader;
  std::string path;  // Of the module or the index; empty if there is only the header.
  size_t bytes = 0;
};

struct Job {
  // `output_path` is empty if there is only the header.
  Product run(const BatchFile& file, const std::string& output_path) const {
    std::optional<platform::OutputFile> output;
    if (!output_path.empty() && !has_variants) output.emplace(output_path);
    Input input(file.path);
    OptimizeOptions own = settings;
    own.on_warning = warner_for(input);
    own.on_idle_flag = own.on_warning;
    const std::span<const uint32_t> module = input.read_module(env);
    const Pipeline pipeline = passes->pipeline_for(input, module, own.on_warning);
    VariantSet results = make(input, module, pipeline, own);
    if (checks) {
      const bool is_file = output ? output->is_replaced() : !output_path.empty();
      check_all(input, module, pipeline, results,
                (is_file ? output_path : kDefaultOutput) + ".reduced");
    }

    Product product{{file.relative_path}, output_path};
    for (const std::vector<uint32_t>& words : results.modules)
      product.bytes += std::span(words).size_bytes();
    if (output) write_module(*output, results.modules[0]);
    if (has_variants && !output_path.empty())
      product.path = write_variants(results, output_path, *build);
    if (build->has_header()) product.shader.contents = std::move(results);
    return product;
  }

  // Variants repeat each other's warnings, from several threads.
  std::function<void(std::string_view)> warner_for(const Input& input) const {
    struct Said {
      std::mutex mutex;
      std::set<std::string> texts;
    };
    return [this, &input, said = std::make_shared<Said>()](std::string_view text) {
      const std::lock_guard lock(said->mutex);
      if (!has_variants || said->texts.emplace(text).second)
        print_warning(dialect, input.name(), text);
    };
  }

  VariantSet make(const Input& input, std::span<const uint32_t> module, const Pipeline& pipeline,
                  const OptimizeOptions& own) const {
    VariantSet results;
    if (!has_variants) {
      results.modules.push_back(
          input.check(variants.empty() ? optimize(module, pipeline, own)
                                       : specialize(module, variants[0].settings, pipeline, own)));
      return results;
    }
    if (!is_alone) return input.check(specialize_all(module, variants, pipeline, own));
    Progress progress;
    const auto show = [&](size_t done, size_t total, const std::string& name) {
      progress.show(done, total, name);
    };
    return input.check(specialize_all(module, variants, pipeline, own, {threads, show}));
  }

  void check_all(const Input& input, std::span<const uint32_t> module, const Pipeline& pipeline,
                 const VariantSet& results, const std::string& report_path) const {
    if (variants.empty())
      return check_result(Suspect(pipeline, settings), input, module, results.modules[0],
                          report_path, dialect);
    Pipeline whole;
    specializing::append(whole, "--fold-spec-const-op-composite");
    specializing::append(whole, specializing::with_a_recipe(pipeline).steps());
    for (size_t i = 0; i < variants.size(); ++i) {
      try {
        check_result(Suspect(whole, settings), input,
                     specializing::fix_constants(module, variants[i].settings),
                     results.modules[has_variants ? results.variants[i].module : 0], report_path,
                     dialect);
      } catch (InputError& error) {
        if (has_variants) error.message.insert(0, fmt::format("variant '{}': ", variants[i].name));
        throw;
      }
    }
  }

  Dialect dialect = Dialect::Spur;
  std::optional<TargetEnv> env;
  OptimizeOptions settings;
  const PassFlags* passes = nullptr;
  BuildOutputs* build = nullptr;
  bool checks = false;
  // Empty unless constants are given. Just one, with no name, is an ordinary result.
  std::vector<Variant> variants;
  bool has_variants = false;
  // If there is one input, its variants get the threads and the progress bar.
  bool is_alone = false;
  uint32_t threads = 0;
};

std::vector<Product> run_batch(const Job& job, const Batch& batch,
                               std::span<const std::string> outputs) {
  const std::span<const BatchFile> files = batch.files();
  std::vector<Product> products(files.size());
  std::vector<std::optional<InputError>> errors(files.size());
  batch.run([&](size_t i) {
    try {
      if (!outputs[i].empty() && !job.has_variants) protect_source(outputs[i]);
      products[i] = job.run(files[i], outputs[i]);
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
      after += products[i].bytes;
    }
  }
  const std::string each =
      job.has_variants ? fmt::format("{} variants each, ", job.variants.size()) : "";
  batch.print_summary(failures, fmt::format("{}{} -> {} bytes", each, before, after));
  if (failures != 0) throw Finished{1};
  return products;
}

void check_single_output(const Job& job, const Batch& batch) {
  if (const std::span<const BatchFile> files = batch.files(); files.size() > 1)
    fail(ErrorKind::InvalidArgument,
         "-o takes one input file, not both '{}' and '{}'; use --out-dir for several",
         files[0].path, files[1].path);
  if (!batch.is_single())
    fail(ErrorKind::InvalidArgument,
         "-o takes one input file; use --out-dir for a folder or a list");
  if (job.has_variants)
    fail(ErrorKind::InvalidArgument,
         "-o takes one result, but a table or values with commas between them give variants; use "
         "--out-dir or --header");
}

void run(Options& options) {
  std::string output_path;
  std::string output_folder;
  std::vector<SpecChoices> choices;
  std::vector<Variant> rows;
  std::vector<std::string> sources;
  Job job;
  job.dialect = options.dialect();
  Batch batch(options);
  options.output(output_path);
  options.value("--out-dir", "FOLDER", "Write each output here, under its input's relative path",
                [&output_folder](const std::string& path) { output_folder = path; });
  BuildOutputs build(options);
  declare_specialize(options, "Fix a constant, by name or SpecId; A,B,C makes a variant for each",
                     choices);
  options.value("--variants", "FILE", "Make a variant for each row of a CSV or JSON table",
                [&](const std::string& path) {
                  std::ranges::move(read_variant_table(path), std::back_inserter(rows));
                  sources.push_back(path);
                });
  options.target_env(job.env);
  declare_optimizer_flags(options, job.settings);
  options.flag("--check", "Run the input and the result, and write nothing if they differ",
               job.checks);
  PassFlags passes(options);
  job.passes = &passes;
  job.build = &build;
  options.parse();
  job.settings.env = job.env.value_or(kDefaultTargetEnv);
  if (!choices.empty() || !rows.empty())
    job.variants = specializing::value_of(combine_variants(choices, rows));
  job.has_variants = !rows.empty() || job.variants.size() > 1;

  if (output_path.empty() && output_folder.empty() && !build.has_header())
    fail(ErrorKind::InvalidArgument, "no output; name one with -o, or a folder with --out-dir");
  if (!output_path.empty() && !output_folder.empty())
    fail(ErrorKind::InvalidArgument, "-o and --out-dir exclude each other");
  batch.find_files(output_folder);
  if (!output_path.empty()) check_single_output(job, batch);
  job.is_alone = batch.files().size() == 1;
  job.threads = batch.threads();

  const std::vector<std::string> outputs = output_folder.empty()
                                               ? std::vector(batch.files().size(), output_path)
                                               : prepare_outputs(batch.files(), output_folder);
  std::ranges::move(batch.sources(), std::back_inserter(sources));
  std::ranges::copy(passes.sources(), std::back_inserter(sources));
  build.begin(std::move(sources), outputs);
  std::vector<Product> products;
  if (output_folder.empty() && batch.is_single()) {
    products.push_back(job.run(batch.files()[0], output_path));
  } else {
    products = run_batch(job, batch, outputs);
  }

  std::vector<EmbeddedShader> shaders;
  std::vector<std::string> written;
  for (Product& product : products) {
    shaders.push_back(std::move(product.shader));
    if (!product.path.empty()) written.push_back(product.path);
  }
  build.finish(std::move(shaders), std::move(written));
}

}  // namespace

extern const Command opt_command{"opt", "Optimize modules", run};

}  // namespace spur::cli
