// Fit a pass to a row of the table.
#pragma once

#include "analysis/call_graph.hpp"
#include "optimize/pass_table.hpp"

namespace spur {

template <bool (*kStep)(ir::Function)>
bool on_functions(PassContext& context) {
  return ir::for_each_live_function(context.module, kStep);
}

template <bool (*kStep)(ir::Module&)>
bool on_module(PassContext& context) {
  return kStep(context.module);
}

constexpr PassInfo demanded(PassInfo row) {
  row.kind = PassKind::Demanded;
  return row;
}

inline void check_count(std::string_view argument) { parse_count(argument); }

}  // namespace spur
