// Where in the shader's source an instruction comes from.
#pragma once

#include "binary/view.hpp"
#include "spur/validate.hpp"

namespace spur::val {

// By the OpLine or the DebugLine that is in force at `inst`. The module need not be valid.
std::optional<SourceLocation> locate_source(const binary::View& view, const binary::InstView& inst);

}  // namespace spur::val
