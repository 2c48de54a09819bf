// The flags that are one of the optimizer's engines with a policy.
#include "analysis/call_graph.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/returns.hpp"
#include "optimize/pass_table.hpp"

namespace spur {
namespace {

template <bool (*kStep)(ir::Function)>
bool on_functions(PassContext& context) {
  return ir::for_each_live_function(context.module, kStep);
}

constexpr PassInfo kRows[] = {
    {"--cfg-cleanup", "Remove unreachable blocks.", on_functions<ir::remove_unreachable_blocks>},
    {"--merge-return", "Give each function a single return.", on_functions<ir::merge_returns>},
};

}  // namespace

std::span<const PassInfo> engine_rows() { return kRows; }

}  // namespace spur
