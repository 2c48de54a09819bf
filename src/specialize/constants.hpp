// A module's overridable constants, and the values that people write for them.
#pragma once

#include <map>

#include "ir/module.hpp"
#include "spur/specialize.hpp"
#include "text/numbers.hpp"

namespace spur::specializing {

// With its decoration groups flattened.
std::unique_ptr<ir::Module> load_module(std::span<const uint32_t> words);

// Nothing unless `global` is a scalar specialization constant that has one.
std::optional<uint32_t> spec_id_of(ir::Inst global);

class Constants {
 public:
  explicit Constants(ir::Module& module);

  std::vector<SpecConstant> describe() const;
  // For the end of a message, with a line for each.
  std::string listing() const;

  bool has(std::string_view name_or_id) const;
  bool has(uint32_t spec_id) const;
  // In order of SpecId. Throws a Failure that lists the constants.
  std::vector<SpecValue> resolve(std::span<const SpecSetting> settings) const;

 private:
  struct Entry {
    SpecConstant described;
    text::NumberType format;  // Of no kind for a Boolean.
  };

  std::vector<const Entry*> matching(std::string_view name_or_id) const;
  SpecValue resolve(const SpecSetting& setting) const;

  std::vector<Entry> entries_;  // In order of SpecId, which several may share.
  std::multimap<std::string, size_t, std::less<>> by_name_;
};

}  // namespace spur::specializing
