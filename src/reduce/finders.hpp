// The built-in finders, by their file in finders/. docs/reducer.md says what each does.
#pragma once

#include "reduce/search.hpp"

namespace spur::reduction {

// blocks.cpp
void find_unreachable_blocks(Search& search);
void find_mergeable_blocks(Search& search);

// branches.cpp
void find_branches_to_jumps(Search& search);
void find_branches_to_simple(Search& search);
void find_switch_cases(Search& search);

// constructs.cpp
void find_constructs_to_blocks(Search& search);
void find_loops_to_selections(Search& search);
void find_needless_selections(Search& search);

// declarations.cpp
void find_debug_info(Search& search);
void find_unused_globals(Search& search);
void find_decorations(Search& search);
void find_execution_modes(Search& search);
void find_capabilities(Search& search);
void find_extensions(Search& search);
void find_any_instructions(Search& search);

// functions.cpp
void find_entry_points(Search& search);
void find_functions(Search& search);
void find_parameters(Search& search);
void find_return_values(Search& search);
void find_entry_point_heirs(Search& search);

// optimizer.cpp
void find_optimizer_steps(Search& search);
void find_id_compaction(Search& search);

// struct_members.cpp
void find_unused_members(Search& search);

// values.cpp
void find_unused_instructions(Search& search);
void find_instructions_to_constants(Search& search);
void find_operands_to_constants(Search& search);
void find_operands_to_undef(Search& search);
void find_operands_to_dominating_ids(Search& search);

}  // namespace spur::reduction
