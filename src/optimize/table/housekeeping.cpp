// The flags for what a module declares about itself and its entry points.

#include "edit/decoration_groups.hpp"
#include "optimize/pass_table.hpp"
#include "optimize/table/adapters.hpp"
#include "passes/control/maximal_reconvergence.hpp"
#include "passes/interface/interface_variables.hpp"
#include "passes/interface/invalid_opcodes.hpp"
#include "passes/interface/volatile_semantics.hpp"
#include "passes/module/forward_references.hpp"
#include "passes/module/renumber_ids.hpp"
#include "passes/module/strip.hpp"
#include "passes/module/trim_capabilities.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

using namespace passes;

constexpr PassInfo structural(std::string_view flag, std::string_view summary,
                              bool (*run)(PassContext&)) {
  return {.flag = flag, .summary = summary, .run = run, .kind = PassKind::Structural};
}

bool do_nothing(PassContext&) { return false; }

void check_add_or_remove(std::string_view argument) {
  if (argument != "add" && argument != "remove")
    fail(ErrorKind::InvalidArgument, "'{}' is neither 'add' nor 'remove'", argument);
}

bool modify_reconvergence(PassContext& context) {
  return set_maximal_reconvergence(context.module, context.argument == "add");
}

constexpr PassInfo kHousekeepingRows[] = {
    structural("--canonicalize-ids",
               "Derive ids from what they name, so that similar modules compress well together. "
               "Run it before --strip-debug.",
               on_module<canonicalize_ids>),
    structural("--compact-ids", "Number the ids from 1, without gaps.", on_module<compact_ids>),
    structural("--eliminate-redundant-line-info",
               "Do nothing, by design: every edited module is written without redundant lines.",
               do_nothing),
    structural("--fix-opextinst-opcodes",
               "Use OpExtInstWithForwardRefsKHR exactly where an instruction looks ahead.",
               on_module<fix_forward_references>),
    structural("--flatten-decorations", "Replace decoration groups by decorations on each target.",
               on_module<ir::flatten_decoration_groups>),
    {"--modify-maximal-reconvergence",
     "Add the execution mode MaximallyReconvergesKHR to every entry point, or remove it.",
     modify_reconvergence, "add|remove", check_add_or_remove, PassKind::Structural},
    structural("--null", "Do nothing, by design.", do_nothing),
    structural("--propagate-line-info",
               "Do nothing, by design: every instruction keeps its line through all passes.",
               do_nothing),
    structural("--remove-unused-interface-variables",
               "Make each entry point list exactly the variables that it uses. The stage may then "
               "no longer match its neighbours.",
               on_module<recompute_interfaces>),
    demanded({"--replace-invalid-opcode",
              "Replace derivatives, implicit-LOD sampling and barriers by a constant in a stage "
              "that lacks "
              "them.",
              on_module<replace_invalid_opcodes>}),
    demanded({"--spread-volatile-semantics",
              "Make reads of the built-ins that can change during an invocation volatile.",
              on_module<spread_volatile_semantics>}),
    structural("--strip-debug", "Remove names, source text, lines and debug instructions.",
               on_module<strip_debug>),
    structural("--strip-nonsemantic",
               "Remove non-semantic instructions and reflection decorations.",
               on_module<strip_non_semantic>),
    structural("--strip-reflect", "The older name of --strip-nonsemantic.",
               on_module<strip_non_semantic>),
    {"--trim-capabilities",
     "Remove unused capabilities of the common kinds, and the extensions that only they need.",
     on_module<trim_capabilities>},
};

}  // namespace

std::span<const PassInfo> housekeeping_rows() { return kHousekeepingRows; }

}  // namespace spur
