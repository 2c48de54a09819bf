// Validation of a module that is already decoded, for callers that go on to use the view.
#pragma once

#include "binary/view.hpp"
#include "spur/validate.hpp"

namespace spur::val {

std::vector<ValidationError> validate(const binary::View& view, TargetEnv env,
                                      const ValidateOptions& options);

}  // namespace spur::val
