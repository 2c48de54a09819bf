// The steps of validation, in the order in which they run.
#pragma once

#include "validate/module.hpp"

namespace spur::val {

// Fills in `module`, checking layout, ids and requirements on the way. False if the module is too
// broken for the other steps.
bool index_module(Module& module);
void attach_decorations(Module& module);
// Works out which stages reach each function and each global variable.
void trace_entry_points(Module& module);
void check_entry_points(Module& module);
void check_instructions(Module& module);
// After each mode's own rules, which say more about one that is both wrong and in conflict.
void check_mode_conflicts(Module& module);
void check_control_flow(Module& module);
void check_decorations(Module& module);

void check_graphs(Module& module);
void check_variable_pointers(Module& module);
void check_interfaces(Module& module);
void check_explicit_layouts(Module& module);
void check_built_ins(Module& module);
void check_storage_stages(Module& module);
void check_transform_feedback(const Module& module);
void check_built_in_uses(const Module& module);
void check_mesh_writes(const Module& module);
void check_view_dependence(const Module& module);
void check_row_major_pointers(const Module& module);

// Parts of index_module().
void create_records(Module& module);
void describe_type(Module& module, Type& type);

void check_forward_reference(Operand use);
void check_special_use(const Module& module, Operand use);

// A part of check_interfaces().
void check_locations(Module& module);

// Gives each function's bits to every function that it calls, directly or not.
void spread_to_callees(const Module& module, std::span<uint64_t> bits_by_function);

}  // namespace spur::val
