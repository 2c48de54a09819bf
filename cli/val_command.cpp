#include <algorithm>

#include "batch.hpp"
#include "commands.hpp"
#include "input.hpp"
#include "support/failure.hpp"
#include "validation_json.hpp"
#include "validator_flags.hpp"

namespace spur::cli {
namespace {

enum class Format : uint8_t { Text, Json, Sarif };

Format parse_format(const std::string& name) {
  if (name == "text") return Format::Text;
  if (name == "json") return Format::Json;
  if (name == "sarif") return Format::Sarif;
  fail(ErrorKind::InvalidArgument, "'{}' is not text, json or sarif", name);
}

Verdict judge(const std::string& path, std::optional<TargetEnv> env,
              const ValidateOptions& settings, bool is_alone) {
  Verdict verdict = {path == "-" ? "<stdin>" : path};
  try {
    Input input(path);
    std::vector<ValidationError> errors =
        validate(input.read_module(env), env.value_or(kDefaultTargetEnv), settings);
    std::vector<uint32_t> lines;
    const bool is_text = !errors.empty() && input.is_text() &&
                         assemble(input.contents(), {.instruction_lines = &lines});
    for (ValidationError& error : errors) {
      const bool has_line = is_text && error.instruction_index.value_or(SIZE_MAX) < lines.size();
      const size_t line = has_line ? lines[*error.instruction_index] + 1 : 0;
      verdict.errors.push_back({std::move(error), line});
    }
  } catch (const InputError& error) {
    verdict.errors.push_back(
        {{.category = RuleCategory::Encoding, .message = error.message}, error.line});
  } catch (...) {
    if (is_alone) throw;
    verdict.errors.push_back(
        {{.category = RuleCategory::Resources, .message = current_error().message}});
  }
  return verdict;
}

// One indented line.
std::string detail(std::string text) {
  constexpr size_t kMaxLength = 240;
  if (text.size() > kMaxLength) text.replace(kMaxLength, std::string::npos, "...");
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return "  " + text + '\n';
}

InputError as_text(Dialect dialect, const std::string& file, const FileError& located) {
  const ValidationError& error = located.error;
  InputError text = {.message = error.message, .place = file, .line = located.line};
  if (located.line != 0) {
    text.place += fmt::format(":{}", located.line);
  } else if (error.word_offset != 0) {
    text.place += fmt::format(": word {}", error.word_offset);
    text.line = error.instruction_index ? *error.instruction_index + 1 : 0;
  }
  if (!error.instruction.empty()) text.excerpt = detail(error.instruction);
  if (dialect == Dialect::SpirvTools) return text;
  if (!error.function.empty()) text.excerpt += detail("in function " + error.function);
  if (const std::optional<SourceLocation>& source = error.source)
    text.excerpt += detail(fmt::format("from {}:{}{}{}", source->file, source->line,
                                       source->text.empty() ? "" : ": ", source->text));
  return text;
}

void print_errors(Dialect dialect, std::span<const Verdict> verdicts) {
  for (const Verdict& verdict : verdicts) {
    for (const FileError& error : verdict.errors) {
      InputError text = as_text(dialect, verdict.file, error);
      if (dialect == Dialect::SpirvTools && verdicts.size() > 1)
        text.excerpt += detail("in " + verdict.file);
      print_error(dialect, text);
    }
  }
}

void run(Options& options) {
  std::optional<TargetEnv> env;
  ValidateOptions settings;
  Format format = Format::Text;
  if (options.dialect() == Dialect::SpirvTools) settings.max_errors = 1;
  Batch batch(options);
  options.target_env(env);
  options.number("--max-errors", "Stop after this many errors in a module; 0 for no limit",
                 settings.max_errors);
  options.value("--format", "FORMAT",
                "text (to standard error), json or sarif (to standard output)",
                [&format](const std::string& name) { format = parse_format(name); });
  declare_validator_flags(options, settings);
  options.number("--max-id-bound", "The largest id bound that a module may have",
                 settings.limits.id_bound);
  options.parse();

  batch.find_files();
  const std::span<const BatchFile> files = batch.files();
  std::vector<Verdict> verdicts(files.size());
  batch.run(
      [&](size_t i) { verdicts[i] = judge(files[i].path, env, settings, batch.is_single()); });
  switch (format) {
    case Format::Text: print_errors(options.dialect(), verdicts); break;
    case Format::Json: print(to_json(verdicts)); break;
    case Format::Sarif: print(to_sarif(verdicts)); break;
  }
  size_t failures = 0;
  uint64_t bytes = 0;
  for (size_t i = 0; i < files.size(); ++i) {
    failures += verdicts[i].errors.empty() ? 0 : 1;
    bytes += files[i].bytes;
  }
  if (!batch.is_single() && options.dialect() == Dialect::Spur && format == Format::Text)
    batch.print_summary(failures, fmt::format("{} bytes", bytes));
  if (failures != 0) throw Finished{1};
}

}  // namespace

extern const Command val_command{"val", "Check that modules are valid", run};

}  // namespace spur::cli
