// Ways to look at a module: compare it, draw it, lint it, measure it and recover its source.
// A module may have either byte order and need not be valid. Any number of threads may call these
// at once. docs/inspection.md describes the results.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "spur/diagnostic.hpp"
#include "spur/export.hpp"

namespace spur {

struct DiffOptions {
  // Begins with comments that give the version, the generator and the id bound.
  bool header = true;
  // Lines the opcodes up in a column.
  bool indent = true;
  // Lists the new module's declarations, functions and blocks in the old one's order.
  bool ignore_order = false;
  // These keep the decorations from deciding which variables match. Changes to them still show.
  bool ignore_set_binding = false;
  bool ignore_location = false;
};

struct DiffLine {
  enum class Change : char { Kept = ' ', Removed = '-', Added = '+' };
  Change change;
  std::string text;  // Without a line break. A string that has some takes several lines.
};

struct IdMatch {
  uint32_t old_id;
  uint32_t new_id;     // 0 if the new module has nothing like it.
  std::string opcode;  // Of the old definition, as in "TypeFloat".
};

struct Diff {
  // Without the added lines, the old module's assembly. Without the removed ones, the new module's,
  // renumbered to agree with the old.
  std::vector<DiffLine> lines;
  // For each id that the old module defines, in ascending order.
  std::vector<IdMatch> ids;
};

// A diagnostic's message says which module it is about.
SPUR_API Result<Diff> diff(std::span<const uint32_t> old_module,
                           std::span<const uint32_t> new_module, const DiffOptions& options = {});

struct GraphOptions {
  // Draws only the functions with this name, entry point name, or id as in "%4". Empty for all.
  std::string function;
  // Lists each block's instructions in its node.
  bool instructions = false;
};

// In Graphviz's DOT language.
SPUR_API Result<std::string> control_flow_graph(std::span<const uint32_t> module,
                                                const GraphOptions& options = {});

struct Remark {
  std::string message;
  std::optional<size_t> instruction;  // Which one it is about, counted from zero.
  std::string assembly;               // Of that instruction.
  std::string file;                   // From the module's debug information, as is `line`.
  uint32_t line = 0;                  // 0 if it is not known.
};

struct Warning {
  Remark remark;
  // Each explains the one before it.
  std::vector<Remark> reasons;
};

// Finds derivatives and implicit-LOD sampling in divergent control flow, in the module's order.
SPUR_API Result<std::vector<Warning>> lint(std::span<const uint32_t> module);

struct SourceFile {
  // As the module has it, which may be any text at all. A file without one is "unnamed-<n>.hlsl".
  std::string name;
  // Where to write it: relative, with no "..", and apart from every other file of the module.
  std::string path;
  // Empty if the module only names the file.
  std::string text;
};

// A file that is embedded twice with the same text comes once.
SPUR_API Result<std::vector<SourceFile>> embedded_sources(std::span<const uint32_t> module);

// What the module records of the command lines and the tools that made it.
SPUR_API Result<std::vector<std::string>> compiler_commands(std::span<const uint32_t> module);

struct Statistics {
  struct EntryPoint {
    std::string name;
    std::string stage;  // The execution model, as in "Fragment".
  };
  struct Binding {
    uint32_t set = 0;
    uint32_t binding = 0;
    std::string name;
    std::string kind;  // As in "uniform buffer" or "sampled image[4]".
  };
  struct Share {
    std::string name;
    size_t instructions = 0;
    size_t bytes = 0;
  };

  std::string version;
  std::string generator;
  uint32_t id_bound = 0;
  std::vector<EntryPoint> entry_points;
  // By set, then binding.
  std::vector<Binding> bindings;
  // Every module has the same sections in the same order, and they add up to its size.
  std::vector<Share> sections;
  // Largest first. No two have the same name.
  std::vector<Share> functions;
  std::vector<Share> opcodes;
};

SPUR_API Result<Statistics> statistics(std::span<const uint32_t> module);

}  // namespace spur
