// The argument of --eliminate-dead-output-stores.
#pragma once

#include <string_view>

#include "spur/stage_inputs.hpp"

namespace spur {

// From a list such as "0,3,PointSize", or "none". Throws a Failure if it is wrong.
LiveInputs parse_live_inputs(std::string_view list);

}  // namespace spur
