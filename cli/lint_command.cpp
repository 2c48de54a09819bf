#include <fmt/core.h>

#include "commands.hpp"
#include "input.hpp"
#include "inspect/printable.hpp"
#include "spur/inspect.hpp"

namespace spur::cli {
namespace {

std::string format_remark(const Remark& remark, std::string_view severity, Dialect dialect,
                          const std::string& input_name) {
  const bool has_line = remark.line != 0;
  const std::string place =
      has_line ? fmt::format("{}:{}", inspect::printable(remark.file), remark.line) : input_name;
  const std::string assembly = remark.assembly.empty() ? "" : "  " + remark.assembly + "\n";
  if (dialect == Dialect::Spur)
    return fmt::format("{}: {}: {}\n{}", place, severity, remark.message, assembly);
  return fmt::format("warning: line {}: {}{}\n{}", remark.instruction ? *remark.instruction + 1 : 0,
                     remark.message, has_line ? " (" + place + ")" : "", assembly);
}

void run(Options& options) {
  std::string path = "-";
  bool sets_exit_code = false;
  options.input(path);
  options.flag("--exit-code", "Exit with 2 if there is a warning", sets_exit_code);
  options.parse();

  Input input(path);
  const std::vector<Warning> warnings = input.check(lint(input.read_module()));
  const std::string name = path == "-" ? "<stdin>" : path;
  std::string out;
  for (const Warning& warning : warnings) {
    out += format_remark(warning.remark, "warning", options.dialect(), name);
    for (const Remark& reason : warning.reasons)
      out += format_remark(reason, "note", options.dialect(), name);
  }
  print(out);
  if (sets_exit_code && !warnings.empty()) throw Finished{2};
}

}  // namespace

extern const Command lint_command{"lint", "Warn of derivatives in divergent control flow", run};

}  // namespace spur::cli
