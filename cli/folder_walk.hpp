// Finds the modules under a folder.
#pragma once

#include <string>
#include <vector>

#include "messages.hpp"

namespace spur::cli {

// Whether `path` ends in `extension`, in whichever case.
bool has_extension(std::string_view path, std::string_view extension);

// The .spv files, sorted, without those in `skipped_folder` unless that is `folder` itself.
// Symbolic links are followed, and each folder is read once. A folder that cannot be read is listed
// like a file, so that reading it gives the error.
std::vector<std::string> modules_under(const std::string& folder, const std::string& skipped_folder,
                                       Dialect dialect);

}  // namespace spur::cli
