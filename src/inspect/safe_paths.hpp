// Turns file names that a module's author chose into paths that stay inside a folder.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace spur::inspect {

class SafePaths {
 public:
  // A relative path that POSIX and Windows both accept. It keeps the name's folders, and clashes
  // with no earlier path, even where case is ignored.
  std::string claim(std::string_view name);

 private:
  std::string claim_entry(const std::string& folder, const std::string& part);

  // The keys are in lower case. For each path that is taken, the last suffix tried on it.
  std::map<std::string, unsigned> taken_;
  // The path that each folder was given.
  std::map<std::string, std::string> folders_;
};

}  // namespace spur::inspect
