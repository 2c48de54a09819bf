#include "optimize/validation.hpp"

#include <algorithm>
#include <utility>

#include "optimize/pass_table.hpp"
#include "support/failure.hpp"
#include "validate/validator.hpp"

namespace spur {

RunValidation::RunValidation(std::span<const uint32_t> input, const Pipeline& pipeline,
                             const OptimizeOptions& options)
    : input_(input), env_(options.env), options_(options.validation) {
  options_.max_errors = 1;
  if (std::exchange(options_.extra_rules, false) && options.validate_input && options.on_warning)
    warn_ = &options.on_warning;
  // A limit that the caller lowered holds.
  if (options_.limits.id_bound >= ValidateOptions().limits.id_bound)
    options_.limits.id_bound = std::max(options_.limits.id_bound, options.max_id_bound);
  for (const Pipeline::Step& step : pipeline.steps())
    options_.before_hlsl_legalization |= step.pass->flag == "--legalize-hlsl";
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
  fail(ErrorKind::Internal, "{} made the module invalid: {}", producer,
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
