// The flags for specialization constants.
#include "optimize/table/adapters.hpp"
#include "passes/specialization/default_values.hpp"
#include "passes/specialization/freeze.hpp"

namespace spur {
namespace {

using namespace passes;

bool set_defaults(PassContext& context) {
  const DefaultValues values = parse_default_values(context.argument);
  for (const uint32_t id : absent_spec_ids(context.module, values))
    context.not_found.push_back("specialization constant with SpecId " + std::to_string(id));
  return set_default_values(context.module, values);
}

constexpr PassInfo specializing(PassInfo row) {
  row.specializes = true;
  return row;
}

constexpr PassInfo kSpecializationRows[] = {
    specializing(
        {"--fold-spec-const-op-composite",
         "Turn specialization operations and composites whose operands are known into constants.",
         [](PassContext& context) {
           return fold_spec_constants(context.module, context.settings.strict_float);
         }}),
    specializing(demanded({"--freeze-spec-const",
                           "Turn specialization constants into constants with their defaults.",
                           on_module<freeze_spec_constants>})),
    specializing(demanded(
        {"--set-spec-const-default-value",
         "Set the defaults of specialization constants. A value is a number, true, false, or a bit "
         "pattern such as !0x1,0x2 with its low word first.",
         set_defaults, "\"<spec id>:<value> ...\"",
         [](std::string_view text) { parse_default_values(text); }})),
};

}  // namespace

std::span<const PassInfo> specialization_rows() { return kSpecializationRows; }

}  // namespace spur
