// The engines, each held to the part of its work that one flag promises.
#pragma once

#include "passes/pass.hpp"

namespace spur::policies {

bool aggressive_dead_code(PassContext& context);
bool ccp(PassContext& context);
bool dead_branches(PassContext& context);
bool dead_parts(PassContext& context);
bool fold_only(PassContext& context);
bool forward_in_blocks(PassContext& context);
bool if_conversion(PassContext& context);
bool inline_everything(PassContext& context);
bool inline_opaque(PassContext& context);
bool number_in_blocks(PassContext& context);
bool number_in_functions(PassContext& context);
bool promote_without_phis(PassContext& context);
bool scalar_replacement(PassContext& context);
bool single_return(PassContext& context);
bool ssa_rewrite(PassContext& context);
bool unroll(PassContext& context);

}  // namespace spur::policies
