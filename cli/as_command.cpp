#include "commands.hpp"
#include "input.hpp"
#include "support/platform.hpp"

namespace spur::cli {
namespace {

void run(Options& options) {
  std::string input_path = "-";
  std::string output_path = "out.spv";
  AssembleOptions settings;
  options.input(input_path);
  options.output(output_path);
  options.target_env(settings.env);
  options.flag("--preserve-numeric-ids", "Give %12 the id 12", settings.preserve_numeric_ids);
  options.parse();

  const platform::OutputFile output(output_path);
  const Input input(input_path);
  const std::vector<uint32_t> words = input.check(assemble(input.contents(), settings));
  output.write(std::as_bytes(std::span(words)));
}

}  // namespace

extern const Command as_command{"as", "Assemble text into a binary module", run};

}  // namespace spur::cli
