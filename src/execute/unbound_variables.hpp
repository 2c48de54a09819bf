// The variables that the host provides, but that have no binding, location or built-in by which to
// know them in another module. Each gets a number instead.
#pragma once

#include "execute/annotations.hpp"

namespace spur::execute {

class UnboundVariables {
 public:
  UnboundVariables(const binary::View& view, const Annotations& annotations);

  // 0 for any other variable.
  uint32_t number_of(uint32_t id) const;
  // Gives each the number of its counterpart in `first`: by name, or else by id if the ids were
  // kept, or else by order if none was removed. False if that leaves it unclear.
  bool take_numbers_from(const UnboundVariables& first);

 private:
  struct Entry {
    uint32_t id;
    uint32_t type;
    uint32_t storage;
    std::string_view name;
    uint32_t number;
  };

  template <typename Key>
  bool match(const UnboundVariables& first, Key key);

  std::vector<Entry> entries_;
  std::unordered_map<uint32_t, size_t> places_;  // By id.
};

}  // namespace spur::execute
