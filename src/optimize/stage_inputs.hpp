// The arguments of --eliminate-dead-output-stores and --next-stage.
#pragma once

#include <string_view>

#include "spur/stage_inputs.hpp"

namespace spur {

// From a list such as "0,3,PointSize", or "none". Throws a Failure if it is wrong.
LiveInputs parse_live_inputs(std::string_view list);

// Why the stage in `next` cannot take its inputs from the one in `module`; nothing if it may.
Result<std::optional<std::string>> stage_mismatch(std::span<const uint32_t> module,
                                                  std::span<const uint32_t> next);

}  // namespace spur
