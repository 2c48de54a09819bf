#include <algorithm>
#include <array>
#include <map>

#include "commands.hpp"
#include "input.hpp"
#include "inspect/printable.hpp"
#include "spur/inspect.hpp"
#include "support/failure.hpp"

namespace spur::cli {
namespace {

using inspect::printable;
using Modules = std::span<const Statistics>;
using Shares = std::vector<Statistics::Share> Statistics::*;

struct Size {
  int64_t instructions = 0;
  int64_t bytes = 0;
};

// One name's size in the first module and in the second.
struct Row {
  std::string name;
  std::array<Size, 2> sizes = {};
};

Row sum(std::string name, std::span<const Row> rows) {
  Row total{std::move(name)};
  for (const Row& row : rows) {
    for (size_t side = 0; side < total.sizes.size(); ++side) {
      total.sizes[side].instructions += row.sizes[side].instructions;
      total.sizes[side].bytes += row.sizes[side].bytes;
    }
  }
  return total;
}

std::vector<Row> join(Modules modules, Shares shares) {
  std::vector<Row> rows;
  std::map<std::string_view, size_t> places;
  for (size_t side = 0; side < modules.size(); ++side) {
    for (const Statistics::Share& share : modules[side].*shares) {
      const auto [place, is_new] = places.try_emplace(share.name, rows.size());
      if (is_new) rows.push_back({printable(share.name)});
      rows[place->second].sizes[side] = {static_cast<int64_t>(share.instructions),
                                         static_cast<int64_t>(share.bytes)};
    }
  }
  return rows;
}

// With one module, the change is from nothing, so the largest come first.
std::vector<Row> largest_changes(std::vector<Row> rows, size_t limit) {
  std::ranges::stable_sort(rows, std::greater(), [](const Row& row) {
    return std::abs(row.sizes[0].bytes - row.sizes[1].bytes);
  });
  if (limit == 0 || rows.size() <= limit) return rows;
  rows[limit] = sum(fmt::format("({} more)", rows.size() - limit), std::span(rows).subspan(limit));
  rows.resize(limit + 1);
  return rows;
}

// Names come last, since they can have any length.
std::string format_sizes(std::string_view title, std::span<const Row> rows, Modules modules,
                         int64_t total_bytes) {
  const bool compares = modules.size() == 2;
  std::string out = compares
                        ? fmt::format("\n{:>9}{:>9}{:>9}{:>9}{:>9}{:>9}  {}\n", "Bytes A", "B",
                                      "Change", "Insts A", "B", "Change", title)
                        : fmt::format("\n{:>9}{:>9}{:>9}  {}\n", "Bytes", "Share", "Insts", title);
  for (const auto& [name, sizes] : rows) {
    const auto [a, b] = sizes;
    out += compares ? fmt::format(" {:8} {:8} {:+8} {:8} {:8} {:+8}  {}\n", a.bytes, b.bytes,
                                  b.bytes - a.bytes, a.instructions, b.instructions,
                                  b.instructions - a.instructions, name)
                    : fmt::format(" {:8} {:7.1f}% {:8}  {}\n", a.bytes,
                                  100.0 * a.bytes / total_bytes, a.instructions, name);
  }
  return out;
}

std::vector<std::string> entry_point_lines(const Statistics& module) {
  std::vector<std::string> lines;
  for (const auto& [name, stage] : module.entry_points)
    lines.push_back(stage + " " + printable(name));
  return lines;
}

std::vector<std::string> binding_lines(const Statistics& module) {
  std::vector<std::string> lines;
  for (const auto& [set, binding, name, kind] : module.bindings)
    lines.push_back(fmt::format("set {} binding {}: {} {}", set, binding, kind, printable(name)));
  return lines;
}

// With two modules, each line begins with those that have it.
std::string format_list(std::string_view title, Modules modules,
                        std::vector<std::string> (*lines_of)(const Statistics&)) {
  std::vector<std::string> order;
  std::map<std::string, std::string> owners;
  for (size_t side = 0; side < modules.size(); ++side) {
    for (const std::string& line : lines_of(modules[side])) {
      const auto [entry, is_new] = owners.try_emplace(line, modules.size() == 2 ? "    " : "");
      if (is_new) order.push_back(line);
      if (modules.size() == 2) entry->second[side] = "AB"[side];
    }
  }
  std::string out = order.empty() ? "" : fmt::format("\n{}\n", title);
  for (const std::string& line : order) out += fmt::format("  {}{}\n", owners[line], line);
  return out;
}

void run(Options& options) {
  std::vector<std::string> paths;
  uint32_t top = 15;
  options.operands(paths);
  options.describe_operand("FILE", "The input; - or none for standard input");
  options.describe_operand("OTHER", "A second module, to show beside the first");
  options.number("--top", "List this many functions and opcodes (default: 15); 0 for all", top);
  options.parse();
  if (paths.empty()) paths.emplace_back("-");
  if (paths.size() > 2)
    fail(ErrorKind::InvalidArgument, "stats takes one or two modules, not {}", paths.size());

  std::string out;
  std::vector<Statistics> modules;
  for (const std::string& path : paths) {
    Input input(path);
    const Statistics& module = modules.emplace_back(input.check(statistics(input.read_module())));
    if (paths.size() == 2) out += modules.size() == 1 ? "A: " : "B: ";
    out += fmt::format("{}: SPIR-V {}, from {}, id bound {}\n", path == "-" ? "<stdin>" : path,
                       module.version, module.generator, module.id_bound);
  }
  out += format_list("Entry points", modules, entry_point_lines);
  out += format_list("Bindings", modules, binding_lines);

  std::vector<Row> sections = join(modules, &Statistics::sections);
  const int64_t total = sections.emplace_back(sum("total", sections)).sizes[0].bytes;
  out += format_sizes("Section", sections, modules, total);
  for (const auto& [title, shares] :
       {std::pair("Function", &Statistics::functions), std::pair("Opcode", &Statistics::opcodes)})
    out += format_sizes(title, largest_changes(join(modules, shares), top), modules, total);
  print(out);
}

}  // namespace

extern const Command stats_command{"stats", "Show what a module holds, or compare two by size",
                                   run};

}  // namespace spur::cli
