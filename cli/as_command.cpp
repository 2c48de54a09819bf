#include "commands.hpp"
#include "input.hpp"
#include "output.hpp"
#include "platform/files.hpp"

namespace spur::cli {
namespace {

void run(Options& options) {
  std::string input_path = "-";
  std::optional<std::string> output_path;
  AssembleOptions settings;
  options.input(input_path);
  options.output(output_path, kDefaultOutput);
  options.target_env(settings.env);
  options.flag("--preserve-numeric-ids", "Give %12 the id 12", settings.preserve_numeric_ids);
  options.parse();

  const platform::OutputFile output = named_or_default(output_path);
  const Input input(input_path);
  write_module(output, input.check(assemble(input.contents(), settings)));
}

}  // namespace

extern const Command as_command{"as", "Assemble text into a binary module", run};

}  // namespace spur::cli
