// The flags that give specialization constants their values.
#pragma once

#include "options.hpp"
#include "spur/specialize.hpp"

namespace spur::cli {

// Declares --specialize. Each adds to `choices`.
void declare_specialize(Options& options, std::string_view help, std::vector<SpecChoices>& choices);

}  // namespace spur::cli
