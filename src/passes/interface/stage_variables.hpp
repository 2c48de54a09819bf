// The inputs and outputs of shader stages.
#pragma once

#include "ir/module.hpp"
#include "ir/ops.hpp"

namespace spur::passes {

// Far more than any device has; it keeps a declared length from driving the work.
inline constexpr uint32_t kMostLocations = 4096;

inline bool is_declaration(ir::Inst user) { return user.is(Op::EntryPoint, Op::DecorateId); }

inline ir::Type array_of(ir::Type element, ir::Inst length) {
  return ir::Type(element.module().intern(Op::TypeArray, {}, {element, length}));
}

// Whether its outermost array counts vertices or primitives, and so takes no locations.
bool is_per_vertex(ir::Variable variable, ExecutionModel model);

struct StageVariable {
  ir::Variable variable;
  bool is_per_vertex;

  ir::Type type() const {
    return is_per_vertex ? variable.value_type().element(0) : variable.value_type();
  }
};

// Those that may be reshaped: no built-ins, and none with an initializer.
Vec<StageVariable> stage_variables(ir::Module& module);

}  // namespace spur::passes
