// Builds a module's influence graph.
#pragma once

#include "inspect/lint/influence_graph.hpp"

namespace spur::inspect {

struct Derivative {
  ir::Inst inst;
  // The node that is divergent if only a part of a quad may get there.
  ir::Inst control;
};

// Gives the derivatives that an entry point or an export can reach. Afterwards the module is only
// good for looking at: it has phis for the contents of its variables.
std::vector<Derivative> trace_influences(ir::Module& module, InfluenceGraph& graph);

}  // namespace spur::inspect
