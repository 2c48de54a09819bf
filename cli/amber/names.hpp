// What a script has declared, of one kind.
#pragma once

#include <map>

#include "amber/words.hpp"

namespace spur::cli::amber {

template <typename T>
class Names {
 public:
  explicit Names(std::string_view kind) : kind_(kind) {}

  // The result stays where it is.
  T& declare(const Words& words, std::string name, T value) {
    const auto [entry, is_new] = entries_.try_emplace(std::move(name), std::move(value));
    if (!is_new) words.fail("there is already a {} '{}'", kind_, entry->first);
    return entry->second;
  }

  bool has(std::string_view name) const { return entries_.contains(name); }

  // By the next word.
  T& take(Words& words) {
    const std::string_view name = words.take(fmt::format("the name of a {}", kind_));
    const auto entry = entries_.find(name);
    if (entry == entries_.end()) words.fail("there is no {} '{}'", kind_, name);
    return entry->second;
  }

 private:
  std::string_view kind_;
  std::map<std::string, T, std::less<>> entries_;
};

}  // namespace spur::cli::amber
