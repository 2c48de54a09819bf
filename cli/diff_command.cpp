#include <algorithm>

#include "binary/view.hpp"
#include "commands.hpp"
#include "input.hpp"
#include "output.hpp"
#include "platform/files.hpp"
#include "spur/inspect.hpp"
#include "support/failure.hpp"
#include "text/inst_printer.hpp"

namespace spur::cli {
namespace {

using Change = DiffLine::Change;
using Lines = std::span<const DiffLine>;

bool is_changed(const DiffLine& line) { return line.change != Change::Kept; }

// Decoding here lets an error point into its own file.
std::span<const uint32_t> read_decodable(Input& input) {
  const std::span<const uint32_t> words = input.read_module();
  return input.check(
      catch_failures([&] { return words.first(binary::View(words).words().size()); }));
}

std::string format_lines(Lines lines, bool color) {
  std::string out;
  for (const DiffLine& line : lines) {
    const bool is_colored = color && is_changed(line);
    if (is_colored) out += line.change == Change::Added ? text::kGreen : text::kRed;
    (out += static_cast<char>(line.change)) += line.text;
    if (is_colored) out += text::kPlain;
    out += '\n';
  }
  return out;
}

// The changes, each with `context` lines around it, under the headings of a unified diff.
std::string format_hunks(Lines lines, size_t context, bool color) {
  std::string out;
  size_t old_lines = 0;
  size_t new_lines = 0;
  const auto advance = [](size_t& before, Lines part, Change absent) {
    const size_t count = part.size() - std::ranges::count(part, absent, &DiffLine::change);
    const size_t first = before + (count == 0 ? 0 : 1);
    before += count;
    return fmt::format("{},{}", first, count);
  };
  for (;;) {
    const size_t change = std::ranges::find_if(lines, is_changed) - lines.begin();
    if (change == lines.size()) return out;
    size_t last = change;
    for (size_t at = change; at < lines.size() && at <= last + 2 * context + 1; ++at) {
      if (is_changed(lines[at])) last = at;
    }
    const size_t skipped = change - std::min(change, context);
    const size_t end = std::min(lines.size(), last + context + 1);
    const Lines hunk = lines.first(end).subspan(skipped);
    out += fmt::format("@@ -{} +{} @@\n", advance(old_lines += skipped, hunk, Change::Added),
                       advance(new_lines += skipped, hunk, Change::Removed));
    out += format_lines(hunk, color);
    lines = lines.subspan(end);
  }
}

std::string format_id_map(std::span<const IdMatch> ids) {
  std::string out = " Src ->  Dst\n";
  for (const IdMatch& match : ids) {
    if (match.new_id != 0)
      out += fmt::format("{:4} -> {:4} [{}]\n", match.old_id, match.new_id, match.opcode);
  }
  return out;
}

void run(Options& options) {
  constexpr uint32_t kWholeModule = UINT32_MAX;
  std::vector<std::string> paths;
  std::string output_path = "-";
  DiffOptions settings;
  uint32_t context = kWholeModule;
  bool forces_color = false;
  bool forbids_color = false;
  bool with_id_map = false;
  bool sets_exit_code = false;
  options.operands(paths);
  options.describe_operand("OLD", "The first module; - for standard input");
  options.describe_operand("NEW", "The second module, shown with the ids of the first");
  options.output(output_path);
  options.number("-U", "Show only the changes, with N lines around each", context);
  options.flag("--exit-code", "Exit with 2 if the modules differ", sets_exit_code);
  options.flag("--color", "Use color (the default on a terminal)", forces_color);
  options.flag("--no-color", "Use no color, even with --color", forbids_color);
  options.flag("--no-indent", "Do not line the opcodes up", settings.indent, false);
  options.flag("--no-header", "Leave out the leading comments", settings.header, false);
  options.flag("--with-id-map", "Also list which ids were matched", with_id_map);
  options.flag("--ignore-order", "Do not show declarations, functions and blocks that only moved",
               settings.ignore_order);
  options.flag("--ignore-set-binding", "Do not match variables by set and binding",
               settings.ignore_set_binding);
  options.flag("--ignore-location", "Do not match variables by location", settings.ignore_location);
  options.parse();
  if (paths.size() != 2)
    fail(ErrorKind::InvalidArgument, "diff compares two modules, but was given {}", paths.size());
  if (paths[0] == "-" && paths[1] == "-")
    fail(ErrorKind::InvalidArgument, "only one module can come from standard input");

  const platform::OutputFile output(output_path);
  Input old_input(paths[0]);
  const std::span<const uint32_t> old_module = read_decodable(old_input);
  Input new_input(paths[1]);
  const Diff result = new_input.check(diff(old_module, read_decodable(new_input), settings));

  const bool color = !forbids_color && (forces_color || output.is_terminal());
  std::string out = context == kWholeModule ? format_lines(result.lines, color)
                                            : format_hunks(result.lines, context, color);
  if (with_id_map) out += format_id_map(result.ids);
  write_text(output, out);
  if (sets_exit_code && std::ranges::any_of(result.lines, is_changed)) throw Finished{2};
}

}  // namespace

extern const Command diff_command{"diff", "Compare two modules, whatever their numbering", run};

}  // namespace spur::cli
