#include "inspect/safe_paths.hpp"

#include <algorithm>
#include <vector>

#include "inspect/printable.hpp"
#include "support/bits.hpp"

namespace spur::inspect {
namespace {

// Within every file system's limits, with room for a suffix and for the user's folder.
constexpr size_t kMaxPartSize = 120;
constexpr size_t kMaxDepth = 16;

std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

bool is_windows_device(const std::string& part) {
  const std::string stem = lower_case(part.substr(0, part.find('.')));
  const bool is_port = stem.size() == 4 && stem[3] >= '0' && stem[3] <= '9' &&
                       one_of(stem.substr(0, 3), "com", "lpt");
  return is_port || one_of(stem, "con", "prn", "aux", "nul");
}

// Empty if nothing is left, as of "." and "..".
std::string clean(std::string_view raw_part) {
  std::string part = printable(raw_part);
  std::ranges::replace_if(
      part, [](char c) { return one_of(c, '\\', ':', '*', '?', '"', '<', '>', '|'); }, '_');
  // The end has the extension. No character may be cut in two.
  size_t excess = part.size() - std::min(part.size(), kMaxPartSize);
  while ((part[excess] & 0xC0) == 0x80) ++excess;
  part.erase(0, excess);
  part.erase(part.find_last_not_of(". ") + 1);
  return is_windows_device(part) ? "_" + part : part;
}

std::vector<std::string> split(std::string_view name) {
  if (name.size() > 2 && name[1] == ':') name.remove_prefix(2);
  std::vector<std::string> parts;
  while (!name.empty()) {
    const size_t end = std::min(name.find_first_of("/\\"), name.size());
    if (std::string part = clean(name.substr(0, end)); !part.empty())
      parts.push_back(std::move(part));
    name.remove_prefix(std::min(end + 1, name.size()));
  }
  if (parts.empty()) parts.emplace_back("unnamed");
  if (parts.size() > kMaxDepth) parts.erase(parts.begin(), parts.end() - kMaxDepth);
  return parts;
}

}  // namespace

std::string SafePaths::claim(std::string_view name) {
  const std::vector<std::string> parts = split(name);
  std::string folder;
  for (size_t i = 0; i + 1 < parts.size(); ++i) {
    std::string& known = folders_[lower_case(folder + parts[i])];
    if (known.empty()) known = claim_entry(folder, parts[i]) + '/';
    folder = known;
  }
  return claim_entry(folder, parts.back());
}

std::string SafePaths::claim_entry(const std::string& folder, const std::string& part) {
  const auto [entry, is_free] = taken_.try_emplace(lower_case(folder + part), 1);
  if (is_free) return folder + part;
  const size_t extension = std::min(part.rfind('.'), part.size());
  for (;;) {
    std::string path = folder + part;
    path.insert(folder.size() + extension, '~' + std::to_string(++entry->second));
    if (taken_.try_emplace(lower_case(path), 1).second) return path;
  }
}

}  // namespace spur::inspect
