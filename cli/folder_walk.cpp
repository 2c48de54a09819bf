#include "folder_walk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/path.hpp"
#include "text/characters.hpp"

namespace spur::cli {

namespace fs = std::filesystem;

bool has_extension(std::string_view path, std::string_view extension) {
  return path.size() >= extension.size() &&
         std::ranges::equal(path.substr(path.size() - extension.size()), extension, {},
                            text::to_lower);
}

std::vector<std::string> modules_under(const std::string& folder, const std::string& skipped_folder,
                                       Dialect dialect) {
  std::vector<std::string> files;
  std::map<fs::path, fs::path> first_names;  // By the path without links.
  // A folder is read under the name that leads through the fewest links.
  std::set<std::pair<size_t, fs::path>> pending = {{0, to_path(folder)}};
  while (!pending.empty()) {
    const auto [links, path] = pending.extract(pending.begin()).value();
    std::error_code error;
    if (!first_names.empty() && fs::equivalent(path, to_path(skipped_folder), error)) continue;
    const auto [first, is_new] = first_names.emplace(fs::canonical(path, error), path);
    if (!is_new && !error) {
      print_warning(dialect, path.string(),
                    fmt::format("this is '{}' again, which is read once", first->second.string()));
      continue;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
      std::error_code dangling;
      if (entry.is_directory(dangling)) {
        pending.emplace(links + (entry.is_symlink() ? 1 : 0), entry.path());
      } else if (has_extension(entry.path().string(), ".spv") &&
                 (entry.is_regular_file(dangling) || !entry.exists(dangling))) {
        files.push_back(entry.path().string());
      }
    }
    if (error) files.push_back(path.string());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace spur::cli
