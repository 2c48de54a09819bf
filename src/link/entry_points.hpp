#pragma once

#include "link/steps.hpp"

namespace spur::linking {

// The word that names the function. The execution model is before it, and the name after it.
inline uint32_t function_word(const Program& program, Id entry_point) {
  return program.op(entry_point) == Op::EntryPoint ? 2 : 3;
}

inline Id function_of(const Program& program, Id entry_point) {
  return program.operand(entry_point, function_word(program, entry_point));
}

// Each set of unconditional entry points that share a name and an execution model.
std::vector<std::vector<Id>> clashing_entry_points(const Program& program);

}  // namespace spur::linking
