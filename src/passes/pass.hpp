// What a pass is given. A pass is a function that returns whether it changed the module.
#pragma once

#include <string_view>

#include "ir/module.hpp"

namespace spur {

// The user's choices that bind every pass.
struct PassSettings {
  bool preserve_bindings = false;
  bool preserve_spec_constants = false;
  bool preserve_interface = false;
  bool strict_float = false;
};

class StepObserver;

struct PassContext {
  ir::Module& module;
  PassSettings settings;
  std::string_view argument;  // What followed "=" in the flag.
  StepObserver& observer;
  // For the user, from a pass whose argument names what the module lacks.
  std::vector<std::string> not_found = {};
};

}  // namespace spur
