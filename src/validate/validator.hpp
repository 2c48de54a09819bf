// Validation of a module that is already decoded, for callers that go on to use the view.
#pragma once

#include "binary/view.hpp"
#include "spur/validate.hpp"

namespace spur::val {

std::vector<ValidationError> validate(const binary::View& view, TargetEnv env,
                                      const ValidateOptions& options);

// For a job that goes on although its input breaks an extra rule.
inline std::string as_warning(const ValidationError& error) {
  return "the input is not valid: " + error.message;
}

}  // namespace spur::val
