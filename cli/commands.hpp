// The commands of the program. Each declares its options, parses them and does its work. It
// reports an error by throwing a Failure, or an InputError if it has a place in a file.
#pragma once

#include "options.hpp"

namespace spur::cli {

void run_as(Options& options);
void run_dis(Options& options);
void run_opt(Options& options);
void run_val(Options& options);

}  // namespace spur::cli
