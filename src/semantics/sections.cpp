#include "semantics/sections.hpp"

#include "grammar/classes.hpp"

namespace spur {
namespace {

// Extended instructions with opcodes of their own stay GlobalsOrFunctions, like OpExtInst.
constexpr SectionTable build_table() {
  SectionTable table = {};
  for (const auto& [op, op_class] : grammar::kClasses) table.of[raw(op)] = section_of(op, op_class);
  return table;
}

}  // namespace

constinit const SectionTable kSectionTable = build_table();

const char* section_name(Section section) {
  switch (section) {
    case Section::Capabilities: return "capabilities";
    case Section::Extensions: return "extensions";
    case Section::Imports: return "imports";
    case Section::MemoryModel: return "memory model";
    case Section::SamplerAddressing: return "sampler addressing mode";
    case Section::EntryPoints: return "entry points";
    case Section::ExecutionModes: return "execution modes";
    case Section::Sources: return "strings and sources";
    case Section::Names: return "names";
    case Section::Processes: return "processing notes";
    case Section::Decorations: return "decorations";
    case Section::GlobalsOrFunctions:
    case Section::Globals: return "types, constants and global variables";
    case Section::FunctionDeclarations:
    case Section::Functions: return "functions";
    case Section::Graphs: break;
  }
  return "graphs";
}

}  // namespace spur
