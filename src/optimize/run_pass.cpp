#include "optimize/run_pass.hpp"

#include "edit/decoration_groups.hpp"
#include "edit/forbidden_constants.hpp"
#include "ir/preamble.hpp"
#include "semantics/obligations.hpp"

namespace spur {

std::optional<std::string> obstacle_to(const PassInfo& pass, ir::Module& module) {
  if (pass.kind == PassKind::Structural) return std::nullopt;
  // A pass would take the first part of the composite for all of it.
  if (module.may_contain(Op::CompositeConstructContinuedINTEL))
    return "OpCompositeConstructContinuedINTEL";
  if (!module.features.has_unmodelled_extension || !pass.needs_known_extensions())
    return std::nullopt;
  for (const auto declaration : module.section<ir::Text>(Section::Extensions)) {
    if (declaration.is(Op::Extension) &&
        !is_understood(grammar::find_extension(declaration.text())))
      return "the extension " + declaration.text();
  }
  return std::nullopt;
}

bool run_pass(const PassInfo& pass, PassContext& context) {
  if (pass.kind == PassKind::Structural) return pass.run(context);
  if (obstacle_to(pass, context.module)) return false;
  const bool flattened = ir::flatten_decoration_groups(context.module);
  if (!pass.run(context)) return flattened;
  ir::respell_forbidden_constants(context.module);
  return true;
}

}  // namespace spur
