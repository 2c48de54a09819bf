// The flags that are rewrites of their own, for calls, memory and declarations.
#include "analysis/call_graph.hpp"
#include "optimize/pass_table.hpp"
#include "optimize/table/adapters.hpp"
#include "passes/control/code_sink.hpp"
#include "passes/control/dont_inline.hpp"
#include "passes/control/interlock.hpp"
#include "passes/control/unreachable_in_loops.hpp"
#include "passes/control/wrap_kills.hpp"
#include "passes/interface/interpolation.hpp"
#include "passes/memory/access_chains.hpp"
#include "passes/memory/call_arguments.hpp"
#include "passes/memory/pointer_types.hpp"
#include "passes/module/dead_members.hpp"
#include "passes/module/duplicates.hpp"
#include "support/failure.hpp"
#include "support/float_chars.hpp"

namespace spur {
namespace {

using namespace passes;

double parse_threshold(std::string_view text) {
  double threshold = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = float_chars::from_chars(text.data(), end, threshold);
  if (error != std::errc() || stop != end || !(threshold >= 0))
    fail(ErrorKind::InvalidArgument, "'{}' is not a number of 0 or more", text);
  return threshold;
}

bool reduce_loads(PassContext& context) {
  const double threshold = context.argument.empty() ? 0.9 : parse_threshold(context.argument);
  return ir::for_each_live_function(context.module,
                                    [&](ir::Function f) { return reduce_load_size(f, threshold); });
}

constexpr PassInfo kRewriteRows[] = {
    {"--code-sink", "Move access chains and read-only loads into the arm that uses them.",
     on_functions<sink_code>},
    {"--combine-access-chains", "Make one access chain of a chain of them.",
     on_functions<combine_access_chains>},
    {"--convert-local-access-chains",
     "Turn accesses to local variables through constant indexes into extractions and insertions.",
     on_functions<convert_local_access_chains>},
    demanded({"--dedupe-interlock-invocation",
              "Make each path through a fragment shader begin and end its interlock once.",
              on_module<place_interlocks>}),
    {"--eliminate-dead-members",
     "Remove struct members that are never accessed; the others keep their offsets.",
     [](PassContext& context) {
       return remove_dead_members(context.module, NestedStructs::Shrink);
     }},
    demanded({"--fix-func-call-param",
              "Pass a variable in place of each access chain that is an argument.",
              on_module<fix_call_arguments>}),
    demanded({"--fix-storage-class",
              "Give each pointer the storage class and type of the variable that it comes from.",
              [](PassContext& context) { return fix_pointer_types(context.module).changed; }}),
    demanded({"--interpolate-fixup",
              "Give InterpolateAt instructions the input itself instead of a value loaded from it.",
              on_module<fix_interpolants>}),
    {"--reduce-load-size",
     "Load single elements of a read-only aggregate if less than this share of it is used. The "
     "default is 0.9.",
     reduce_loads, "[<threshold>]", [](std::string_view argument) { parse_threshold(argument); }},
    {.flag = "--remove-dont-inline",
     .summary = "Clear the DontInline bit of every function.",
     .run = on_module<remove_dont_inline>,
     .kind = PassKind::Structural},
    {"--remove-duplicates",
     "Remove repeated capabilities, extensions, imports, decorations, types and constants.",
     [](PassContext& context) { return remove_duplicates(context.module, StructNames::Ignored); }},
    {"--unify-const", "Keep one of each set of equal constants.", on_module<unify_constants>},
    demanded({"--workaround-1209",
              "Turn OpUnreachable inside a loop into a break, for drivers that mishandle it.",
              on_functions<replace_unreachable_in_loops>}),
    demanded({"--wrap-opkill",
              "Put each OpKill that a continue construct can reach behind a call, so that its "
              "function can "
              "be inlined.",
              on_module<wrap_kills>}),
};

}  // namespace

std::span<const PassInfo> rewrite_rows() { return kRewriteRows; }

}  // namespace spur
