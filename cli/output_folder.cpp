#include "output_folder.hpp"

#include <map>
#include <set>

#include "folder_walk.hpp"
#include "support/failure.hpp"
#include "support/path.hpp"

namespace spur::cli {
namespace {

namespace fs = std::filesystem;

// Gives one name to a file, however its folder is spelt.
class Places {
 public:
  std::string of(const std::string& file) {
    const fs::path path = to_path(file);
    const auto [folder, is_new] = folders_.try_emplace(path.parent_path().string());
    if (std::error_code error; is_new) {
      const fs::path spelt = fs::absolute(path, error).parent_path();
      const fs::path real = fs::weakly_canonical(spelt, error);
      folder->second = ((error ? spelt : real) / "").string();
    }
    return folder->second + path.filename().string();
  }

 private:
  std::map<std::string, std::string> folders_;
};

void check_for_clashes(std::span<const BatchFile> files, std::span<const std::string> outputs) {
  Places places;
  std::map<std::string, size_t> writers;
  for (size_t i = 0; i < files.size(); ++i) {
    if (const auto [other, is_new] = writers.emplace(places.of(outputs[i]), i); !is_new)
      fail(ErrorKind::InvalidArgument, "'{}' and '{}' would both be written to '{}'",
           files[other->second].path, files[i].path, outputs[i]);
  }
  for (size_t i = 0; i < files.size(); ++i) {
    const auto writer = writers.find(places.of(files[i].path));
    if (writer != writers.end() && writer->second != i)
      fail(ErrorKind::InvalidArgument, "the output of '{}' would replace the input '{}'",
           files[writer->second].path, files[i].path);
  }
}

}  // namespace

std::vector<std::string> prepare_outputs(std::span<const BatchFile> files,
                                         const std::string& folder) {
  std::vector<std::string> paths;
  std::set<std::string> parents;
  for (const BatchFile& file : files) {
    if (file.path == "-") fail(ErrorKind::InvalidArgument, "--out-dir needs named input files");
    std::string& path = paths.emplace_back(folder + '/' + file.relative_path);
    if (has_extension(path, ".spvasm")) path.resize(path.size() - std::string_view("asm").size());
    parents.insert(to_path(path).parent_path().string());
  }
  check_for_clashes(files, paths);
  for (const std::string& parent : parents) {
    std::error_code error;
    fs::create_directories(to_path(parent), error);
    if (error) fail(ErrorKind::InvalidArgument, "cannot make '{}': {}", parent, error.message());
  }
  return paths;
}

}  // namespace spur::cli
