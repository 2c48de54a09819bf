#include "commands.hpp"
#include "input.hpp"
#include "output.hpp"
#include "platform/files.hpp"
#include "spur/inspect.hpp"

namespace spur::cli {
namespace {

void run(Options& options) {
  std::string input_path = "-";
  std::string output_path = "-";
  GraphOptions settings;
  options.input(input_path);
  options.output(output_path);
  options.value("--function", "NAME", "Draw only this function, given by name or as in %4",
                [&](const std::string& name) { settings.function = name; });
  options.flag("--instructions", "List each block's instructions", settings.instructions);
  options.parse();

  const platform::OutputFile output(output_path);
  Input input(input_path);
  const std::string graph = input.check(control_flow_graph(input.read_module(), settings));
  write_text(output, graph);
}

}  // namespace

extern const Command cfg_command{"cfg", "Draw the control flow, for Graphviz", run};

}  // namespace spur::cli
