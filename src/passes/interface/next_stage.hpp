// Carries what one stage reads over to the stage before it.
#pragma once

#include "ir/module.hpp"
#include "spur/stage_inputs.hpp"

namespace spur::passes {

// The only built-in outputs that a stage may leave unwritten when the next one ignores them.
inline constexpr BuiltIn kOptionalBuiltIns[] = {BuiltIn::PointSize, BuiltIn::ClipDistance,
                                                BuiltIn::CullDistance};

LiveInputs find_live_inputs(ir::Module& module);

// Why the stage in `next` cannot take its inputs from the one in `module`, if that is certain.
std::optional<std::string> find_stage_mismatch(ir::Module& module, ir::Module& next);

// The variables stay, since the next stage may declare inputs that it does not read. So do stores
// that the stage reads back or that transform feedback captures.
bool remove_dead_output_stores(ir::Module& module, const LiveInputs& live);

}  // namespace spur::passes
