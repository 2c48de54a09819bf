#include "optimize/run_pass.hpp"

#include "edit/decoration_groups.hpp"
#include "edit/forbidden_constants.hpp"

namespace spur {

bool is_skipped(const PassInfo& pass, const ir::Module& module) {
  return module.features.has_unknown_extension && pass.needs_known_extensions();
}

bool run_pass(const PassInfo& pass, PassContext& context) {
  if (pass.kind == PassKind::Structural) return pass.run(context);
  if (is_skipped(pass, context.module)) return false;
  // A pass would take the first part of the composite for all of it.
  if (context.module.may_contain(Op::CompositeConstructContinuedINTEL)) return false;
  const bool flattened = ir::flatten_decoration_groups(context.module);
  if (!pass.run(context)) return flattened;
  ir::respell_forbidden_constants(context.module);
  return true;
}

}  // namespace spur
