// Gives specialization constants their values ahead of the driver. Any number of threads may call
// all of it at once.
#pragma once

#include <memory>

#include "spur/optimize.hpp"

namespace spur {

struct SpecConstant {
  uint32_t spec_id = 0;
  std::string name;  // Empty if it has none.
  std::string type;  // As in "bool", "uint32" and "float16".
  std::string default_value;
};

// Those that have a SpecId, in its order.
SPUR_API Result<std::vector<SpecConstant>> spec_constants(std::span<const uint32_t> module);

struct SpecSetting {
  std::string constant;  // A name, or a SpecId in decimal.
  std::string value;     // As in "true", "-3", "0xFF" and "0.5"; read by the constant's type.
};

// Fixes those constants and runs `passes`, after -O if they hold no recipe. The other constants
// stay overridable. A setting that fits no constant is an error that lists them.
SPUR_API Result<std::vector<uint32_t>> specialize(std::span<const uint32_t> module,
                                                  std::span<const SpecSetting> settings,
                                                  const Pipeline& passes = {},
                                                  const OptimizeOptions& options = {});

struct Variant {
  std::string name;
  std::vector<SpecSetting> settings;
};

struct SpecChoices {
  std::string constant;
  std::vector<std::string> values;
};

inline constexpr size_t kMostVariants = 65'536;

// Each of `rows`, or one empty row, with each combination of the choices; the last varies fastest.
// A name gains the choices that have several values, as in "low,FOG=true,LIGHTS=4".
SPUR_API Result<std::vector<Variant>> combine_variants(std::span<const SpecChoices> choices,
                                                       std::span<const Variant> rows = {});

struct VariantSetOptions {
  uint32_t threads = 1;  // 0 for every core.
  // Called from any of the threads, as each variant begins.
  std::function<void(size_t done, size_t total, const std::string& name)> on_progress;
};

struct VariantSet {
  struct Entry {
    std::string name;
    size_t module = 0;
  };

  std::vector<std::vector<uint32_t>> modules;  // No two are equal.
  std::vector<Entry> variants;                 // In the order given.
};

// specialize() for each variant, with compact ids. Their names must differ.
SPUR_API Result<VariantSet> specialize_all(std::span<const uint32_t> module,
                                           std::span<const Variant> variants,
                                           const Pipeline& passes = {},
                                           const OptimizeOptions& options = {},
                                           const VariantSetOptions& variant_options = {});

// As in a VkSpecializationInfo: the bits of a number, or anything but 0 for true.
struct SpecValue {
  uint32_t spec_id = 0;
  uint64_t bits = 0;
};

namespace specializing {
struct Plan;
}

// For making variants at run time. It optimizes once, with the constants left open. A variant then
// only folds what follows from them and drops what that leaves dead, which is many times quicker
// than specialize() and gives a somewhat larger module. Copies share their state.
class Specializer {
 public:
  // With no passes, it runs --strip-debug and -Os.
  SPUR_API static Result<Specializer> prepare(std::span<const uint32_t> module,
                                              const Pipeline& passes = {},
                                              const OptimizeOptions& options = {});

  SPUR_API std::vector<SpecConstant> constants() const;

  // Fails if a SpecId is unknown, or if the values make the module invalid, as an array length of 0
  // does.
  SPUR_API Result<std::vector<uint32_t>> variant(std::span<const SpecValue> values) const;
  SPUR_API Result<std::vector<uint32_t>> variant(std::span<const SpecSetting> settings) const;

 private:
  explicit Specializer(std::shared_ptr<const specializing::Plan> plan) : plan_(std::move(plan)) {}

  std::shared_ptr<const specializing::Plan> plan_;
};

}  // namespace spur
