// What each recipe inlines.
#pragma once

#include "optimize/function_cleaner.hpp"

namespace spur {

enum class Inlining : uint8_t { Everything, ForSpeed, ForSize };

// A callee is cleaned once, before it is copied.
bool inline_and_clean(PassContext& context, Inlining inlining, CleanerPolicy cleaning);

}  // namespace spur
