#include "variant_files.hpp"

#include <fmt/core.h>

#include <cctype>
#include <nlohmann/json.hpp>
#include <set>

#include "folder_walk.hpp"
#include "output.hpp"
#include "platform/files.hpp"
#include "support/path.hpp"

namespace spur::cli {
namespace {

// Labels that every file system, shell and Makefile takes, and that differ in more than case.
class Labels {
 public:
  std::string next(std::string_view name) {
    constexpr size_t kLongest = 96;
    std::string label;
    for (const char c : name.substr(0, kLongest))
      label += std::isalnum(static_cast<unsigned char>(c)) ? c : c == ',' || c == '-' ? '-' : '_';
    const std::string stem = label;
    for (size_t number = taken_.size() + 1; !taken_.insert(lowered(label)).second; ++number)
      label = fmt::format("{}-{}", stem, number);
    return label;
  }

 private:
  static std::string lowered(std::string text) {
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text;
  }

  std::set<std::string> taken_;
};

}  // namespace

std::string write_variants(const VariantSet& set, const std::string& path, BuildOutputs& outputs) {
  using Json = nlohmann::json;
  const std::string stem = path.substr(0, path.size() - (has_extension(path, ".spv") ? 4 : 0));
  const auto quoted = [](const std::string& text) {
    return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  Labels labels;
  std::vector<std::string> files(set.modules.size());
  std::string index;
  for (const auto& [name, module] : set.variants) {
    std::string& file = files[module];
    if (file.empty()) {
      file = fmt::format("{}.{}.spv", stem, labels.next(name));
      outputs.claim(file);
      protect_source(file);
    }
    index += fmt::format("{}\n  {}: {}", index.empty() ? "{" : ",", quoted(name),
                         quoted(to_path(file).filename().string()));
  }
  std::string index_path = stem + ".index.json";
  outputs.claim(index_path);
  for (size_t i = 0; i < files.size(); ++i)
    write_module(platform::OutputFile(files[i]), set.modules[i]);
  write_text(platform::OutputFile(index_path), index + "\n}\n");
  return index_path;
}

}  // namespace spur::cli
