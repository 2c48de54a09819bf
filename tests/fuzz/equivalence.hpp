// The targets that take only valid modules, and demand a valid result that does the same.
#pragma once

#include <string_view>

#include "spur/check.hpp"

namespace spur::fuzz {

// `work` is for the message.
void expect_same(const Result<CheckReport>& report, std::string_view work);

void check_recipes(std::string_view input);
void check_passes(std::string_view input);
// The prepared specializer, against the module with other defaults.
void check_variants(std::string_view input);
// The input has several modules.
void check_stages_together(std::string_view input);

}  // namespace spur::fuzz
