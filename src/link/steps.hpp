// The steps of a link, in the order they run. Each throws a Failure if the inputs do not allow it.
#pragma once

#include "link/program.hpp"
#include "spur/link.hpp"

namespace spur::linking {

// Also replaces decoration groups by decorations on each target.
Program load(std::span<const LinkInput> inputs);

// Gives the version of the result.
uint32_t common_version(const Program& program, bool use_highest);
void merge_memory_models(Program& program);

// Keeps one of each set of equal imports, types, constants and built-in variables.
void merge_globals(Program& program);

// A WorkgroupSize constant would override the sizes of the other modules' entry points.
void separate_workgroup_sizes(Program& program);

// Functions that several modules define under one name, the first module's first.
using Alternatives = std::vector<std::vector<Id>>;

// Gives each import's uses to its export. Where `allow_alternatives`, functions may be exported
// more than once, and those are returned.
Alternatives resolve_symbols(Program& program, const LinkOptions& options, bool allow_alternatives);

// Moves the globals that name an imported variable behind its definition.
void order_globals(Program& program);

void reject_duplicate_entry_points(const Program& program);
// Lists the variables that an entry point now reaches in other modules.
void complete_interfaces(Program& program, uint32_t version);

// Drops the exports of a program, and the imports of built-ins unless other imports may stay.
void remove_needless_linkage(Program& program, const LinkOptions& options);

// Drops repeated capabilities, extensions, execution modes and the like.
void remove_repetitions(Program& program);

// Numbers the ids from 1, in order of appearance.
std::vector<uint32_t> write(const Program& program, uint32_t version);

}  // namespace spur::linking
