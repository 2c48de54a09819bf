#include "commands.hpp"
#include "input.hpp"
#include "output.hpp"
#include "platform/files.hpp"

namespace spur::cli {
namespace {

void run(Options& options) {
  std::string input_path = "-";
  std::string output_path = "-";
  DisassembleOptions style;
  std::optional<bool> color;
  options.input(input_path);
  options.output(output_path);
  options.flag("--color", "Use color (the default on a terminal)", [&] { color = true; });
  options.flag("--no-color", "Use no color", [&] { color = false; });
  options.flag("--no-indent", "Do not line the opcodes up", style.indent, false);
  options.flag("--no-header", "Leave out the leading comments", style.header, false);
  options.flag("--raw-id", "Show ids as numbers", style.friendly_names, false);
  options.flag("--nested-indent", "Indent structured control flow", style.nested_indent);
  options.flag("--reorder-blocks", "List blocks in order of control flow", style.reorder_blocks);
  options.flag("--offsets", "Show each instruction's byte offset", style.offsets);
  options.flag("--comment", "Add section titles and decorations as comments", style.comments);
  options.flag("--handle-unknown-opcodes", "Write unknown instructions as OpUnknown",
               style.allow_unknown);
  options.parse();

  const platform::OutputFile output(output_path);
  style.color = color.value_or(output.is_terminal());
  Input input(input_path);
  const std::string text = input.check(disassemble(input.read_module(), style));
  write_text(output, text);
}

}  // namespace

extern const Command dis_command{"dis", "Disassemble a module into text", run};

}  // namespace spur::cli
