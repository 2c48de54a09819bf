#include "passes/control/dont_inline.hpp"

namespace spur::passes {

using namespace ir;

bool remove_dont_inline(Module& module) {
  bool changed = false;
  for (const Function function : module.functions()) {
    if (!function.has_control(FunctionControlMask::DontInline)) continue;
    function.clear_control(FunctionControlMask::DontInline);
    changed = true;
  }
  return changed;
}

}  // namespace spur::passes
