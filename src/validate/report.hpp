// Turns broken rules into messages. Nothing here runs for a valid module.
#pragma once

#include "validate/module.hpp"

namespace spur::val {

std::vector<ValidationError> report(const Module& module);

}  // namespace spur::val
