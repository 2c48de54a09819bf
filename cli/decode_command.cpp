#include <fmt/core.h>

#include "commands.hpp"
#include "input.hpp"
#include "optimize/pass_table.hpp"
#include "output.hpp"
#include "platform/files.hpp"
#include "spur/instrument.hpp"
#include "support/failure.hpp"

namespace spur::cli {
namespace {

std::string line_for(const ShaderRecord& record, bool shows_origin) {
  std::string_view text = record.text;
  if (text.ends_with('\n')) text.remove_suffix(1);
  const bool is_error = record.kind == ShaderRecord::Kind::Error;
  if (!is_error && !shows_origin) return fmt::format("{}\n", text);
  const std::string place =
      record.line == 0 ? "" : fmt::format("{}:{}: ", record.file, record.line);
  return fmt::format("{}{}{} [{}, shader {}, instruction {}]\n", place, is_error ? "error: " : "",
                     text, record.invocation, record.shader_id, record.instruction);
}

void run(Options& options) {
  std::vector<std::string> paths;
  std::string output_path = "-";
  RecordOptions settings;
  bool shows_origin = false;
  options.inputs(paths);
  options.output(output_path);
  options.value("--shader-id", "N", "Show only the records of this shader",
                [&](const std::string& text) { settings.shader_id = parse_count(text); });
  options.flag("--origin", "Show the source line and invocation of printf too", shows_origin);
  options.parse();
  if (paths.size() != 2) {
    fail(ErrorKind::InvalidArgument,
         "decode takes two files: the module before instrumentation, and the dumped buffer");
  }

  const platform::OutputFile output(output_path);
  Input module(paths[0]);
  const std::string buffer = platform::read_file(paths[1]);
  const DecodedRecords decoded = module.check(
      decode_records(module.read_module(), std::as_bytes(std::span(buffer)), settings));
  std::string text;
  for (const ShaderRecord& record : decoded.records) text += line_for(record, shows_origin);
  write_text(output, text);

  const std::string place = paths[1] == "-" ? "<stdin>" : paths[1];
  for (const std::string& problem : decoded.problems)
    print_error(options.dialect(), {.message = problem, .place = place});
  if (!decoded.problems.empty()) throw Finished{1};
}

}  // namespace

extern const Command decode_command{
    "decode", "Given a module and a dumped buffer, show its printf lines and errors", run};

}  // namespace spur::cli
