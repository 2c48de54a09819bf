#include "optimize/validation.hpp"

#include <algorithm>
#include <utility>

#include "analysis/unresolved_resources.hpp"
#include "edit/declarations.hpp"
#include "optimize/pass_table.hpp"
#include "support/failure.hpp"
#include "validate/validator.hpp"

namespace spur {
namespace {

std::string explain(const ir::UnresolvedResource& resource) {
  constexpr uint32_t kMostNames = 4;
  const Vec<ir::Inst>& candidates = resource.candidates;
  std::string names;
  for (uint32_t i = 0; i < std::min(candidates.size(), kMostNames); ++i)
    names += (i == 0 ? "" : i + 1 == candidates.size() ? " or " : ", ") + describe(candidates[i]);
  if (candidates.size() > kMostNames) names += " or others";
  const std::string holder =
      name_of(resource.holder).empty() ? "a local value" : describe(resource.holder);
  return fmt::format("{}, {} holds {}, and does not resolve to one descriptor at compile time",
                     ir::describe_place(resource.use), holder,
                     names.empty() ? "a resource" : names);
}

}  // namespace

RunValidation::RunValidation(std::span<const uint32_t> input, const Pipeline& pipeline,
                             const OptimizeOptions& options)
    : input_(input), env_(options.env), options_(options.validation) {
  options_.max_errors = 1;
  if (std::exchange(options_.extra_rules, false) && options.validate_input && options.on_warning)
    warn_ = &options.on_warning;
  // A limit that the caller lowered holds.
  if (options_.limits.id_bound >= ValidateOptions().limits.id_bound)
    options_.limits.id_bound = std::max(options_.limits.id_bound, options.max_id_bound);
  for (const Pipeline::Step& step : pipeline.steps()) {
    legalizes_ |= step.pass->flag == "--legalize-hlsl";
    specializes_ |= step.pass->specializes;
  }
  options_.before_hlsl_legalization |= legalizes_;
}

void RunValidation::check_input(const binary::View& view) const {
  ValidateOptions options = options_;
  options.extra_rules = warn_ != nullptr;
  const std::vector<ValidationError> errors = val::validate(view, env_, options);
  if (errors.empty()) return;
  if (!errors[0].is_extra) throw Failure{to_diagnostic(errors[0])};
  if (warn_) (*warn_)(val::as_warning(errors[0]));
}

void RunValidation::check_result(std::span<const uint32_t> result,
                                 std::string_view producer) const {
  const std::vector<ValidationError> errors = validate(result, env_, options_);
  if (errors.empty() || !validate(input_, env_, options_).empty()) return;
  const std::string message = to_diagnostic(errors[0]).message;
  if (specializes_) {
    fail(ErrorKind::InvalidModule,
         "the module is invalid with these values of its specialization constants: {}", message);
  }
  fail(ErrorKind::Internal, "{} made the module invalid: {}", producer, message);
}

void RunValidation::check_final_result(std::span<const uint32_t> result,
                                       std::unique_ptr<ir::Module> module) const {
  if (!legalizes_) {
    module.reset();  // The validator can use its memory.
    return check_result(result, "optimization");
  }
  ValidateOptions strict = options_;
  strict.before_hlsl_legalization = false;
  const std::vector<ValidationError> errors = validate(result, env_, strict);
  if (errors.empty()) return;
  if (const auto resource = ir::find_unresolved_resource(*module))
    fail(ErrorKind::InvalidModule, "cannot legalize: {}", explain(*resource));
  check_result(result, "optimization");
  fail(ErrorKind::InvalidModule, "the module is still illegal after legalization: {}",
       to_diagnostic(errors[0]).message);
}

void RunValidation::check_new_shader(std::span<const uint32_t> result,
                                     std::string_view producer) const {
  const std::vector<ValidationError> errors = validate(result, env_, options_);
  if (errors.empty()) return;
  fail(ErrorKind::InvalidModule,
       "{} needs the Shader capability, with which the module would be invalid: {}", producer,
       to_diagnostic(errors[0]).message);
}

}  // namespace spur
