#pragma once

#include "ir/inst.hpp"

namespace spur::pipeline {

// Whether the stage computes the same value for all vertices of one primitive or patch, as far as a
// short look can tell.
bool is_steady(ir::Inst value, ExecutionModel model);

}  // namespace spur::pipeline
