#include "inspect/loaded_module.hpp"

#include <fmt/core.h>

#include "ir/loader.hpp"
#include "ir/ops.hpp"
#include "spur/validate.hpp"
#include "text/inst_printer.hpp"

namespace spur::inspect {

using namespace ir;

LoadedModule::LoadedModule(std::span<const uint32_t> words) : view_(words), names_(view_) {
  load(view_, module_);
}

std::optional<size_t> LoadedModule::index_of(Inst inst) const {
  if (!inst || inst.handle() >= module_.loaded_end) return std::nullopt;
  return index_in_input(inst.handle());
}

std::string LoadedModule::assembly_of(Inst inst) const {
  const std::optional<size_t> index = index_of(inst);
  return index ? text::to_text(view_, view_.instructions()[*index], &names_) : "";
}

std::string LoadedModule::name_of(Inst inst) const {
  const std::string_view name = names_.find(inst.id());
  return name.empty() ? fmt::format("%{}", inst.id()) : fmt::format("%{}", name);
}

void require_valid(std::span<const uint32_t> words) {
  const std::vector<ValidationError> errors =
      validate(words, kDefaultTargetEnv,
               {.before_hlsl_legalization = true, .extra_rules = false, .max_errors = 1});
  if (!errors.empty()) throw Failure{to_diagnostic(errors[0])};
}

}  // namespace spur::inspect
