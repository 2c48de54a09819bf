#include <algorithm>

#include "batch.hpp"
#include "commands.hpp"
#include "input.hpp"
#include "inspect/printable.hpp"
#include "output.hpp"
#include "output_folder.hpp"
#include "platform/files.hpp"
#include "reflect/json_writer.hpp"
#include "reflection_table.hpp"
#include "support/failure.hpp"

namespace spur::cli {
namespace {

struct Job {
  bool as_table = false;
  bool merges = false;
  std::string entry_point;
};

struct Reflected {
  std::string name;
  Reflection reflection;  // Kept only to be merged.
  std::string text;
  std::optional<InputError> error;
};

// `output` is empty unless the file has one of its own.
Reflected reflect_file(const Job& job, const std::string& path, const std::string& output) {
  Input input(path);
  Reflection reflection = input.check(reflect(input.read_module()));
  // This also refuses an entry point that the module lacks.
  std::string text = input.check(to_json(reflection, job.entry_point));
  if (job.merges) {
    std::erase_if(reflection.entry_points, [&](const Reflection::EntryPoint& it) {
      return !job.entry_point.empty() && it.name != job.entry_point;
    });
    return {input.name(), std::move(reflection)};
  }
  if (job.as_table) text = to_table(reflection, job.entry_point);
  if (output.empty()) return {.name = input.name(), .text = std::move(text)};
  write_text(platform::OutputFile(output), text);
  return {};
}

std::vector<std::string> outputs_in(const std::string& folder, const Job& job,
                                    std::span<const BatchFile> inputs) {
  if (folder.empty()) return std::vector<std::string>(inputs.size());
  std::vector<BatchFile> files(inputs.begin(), inputs.end());
  for (BatchFile& file : files) file.relative_path += job.as_table ? ".txt" : ".json";
  return prepare_outputs(files, folder);
}

// JSON becomes one object, with a key for each file.
std::string joined(const Job& job, std::span<const Reflected> results) {
  std::string text;
  for (const Reflected& each : results) {
    if (each.error) continue;
    if (!text.empty()) text += job.as_table ? "\n" : ",\n";
    text += job.as_table ? fmt::format("{}:\n{}", inspect::printable(each.name), each.text)
                         : fmt::format("{}: {}", reflection::json_string(each.name),
                                       each.text.substr(0, each.text.size() - 1));
  }
  return job.as_table ? text : "{\n" + text + "\n}\n";
}

void merge(const Job& job, std::span<const Reflected> results, const platform::OutputFile& output) {
  std::vector<NamedReflection> modules;
  for (const Reflected& each : results) modules.push_back({each.reflection, each.name});
  const Result<MergedLayout> layout = merge_layouts(modules);
  if (!layout) throw Failure{layout.error()};
  write_text(output, job.as_table ? to_table(*layout) : to_json(*layout));
  for (const std::string& conflict : layout->conflicts) print_error(Dialect::Spur, {conflict});
  if (!layout->conflicts.empty()) throw Finished{1};
}

void run(Options& options) {
  Job job;
  std::optional<std::string> output_path;
  std::string folder;
  Batch batch(options);
  options.output(output_path, "-");
  options.value("--out-dir", "FOLDER", "Write a file here for each input, with .json or .txt added",
                [&](const std::string& path) { folder = path; });
  options.value("--format", "FORMAT", "json (the default) or table", [&](const std::string& name) {
    if (name != "json" && name != "table")
      fail(ErrorKind::InvalidArgument, "'{}' is not json or table", name);
    job.as_table = name == "table";
  });
  options.value("--entry-point", "NAME", "List the resources of this one, not of the first",
                [&](const std::string& name) { job.entry_point = name; });
  options.flag("--merge", "Give the one layout that all inputs need; conflicts are errors",
               job.merges);
  options.parse();
  if (!folder.empty() && (output_path || job.merges))
    fail(ErrorKind::InvalidArgument, "{} and --out-dir exclude each other",
         job.merges ? "--merge" : "-o");

  const platform::OutputFile output(output_path.value_or("-"));
  batch.find_files(folder);
  const std::span<const BatchFile> files = batch.files();
  const std::vector<std::string> outputs = outputs_in(folder, job, files);
  std::vector<Reflected> results(files.size());
  batch.run([&](size_t i) {
    try {
      results[i] = reflect_file(job, files[i].path, outputs[i]);
    } catch (...) {
      if (batch.is_single()) throw;
      results[i].error = current_error();
    }
  });
  size_t failures = 0;
  uint64_t bytes = 0;
  for (size_t i = 0; i < files.size(); ++i) {
    if (results[i].error) print_error(Dialect::Spur, *results[i].error);
    failures += results[i].error ? 1 : 0;
    bytes += files[i].bytes;
  }
  if (job.merges && failures == 0) return merge(job, results, output);
  if (!job.merges && folder.empty())
    write_text(output, batch.is_single() ? results[0].text : joined(job, results));
  if (!batch.is_single()) batch.print_summary(failures, fmt::format("{} bytes", bytes));
  if (failures != 0) throw Finished{1};
}

}  // namespace

extern const Command reflect_command{"reflect",
                                     "List the bindings, layouts and constants of modules", run};

}  // namespace spur::cli
