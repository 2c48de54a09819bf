// The linker. Any number of threads may call it at once.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spur/diagnostic.hpp"
#include "spur/export.hpp"
#include "spur/validate.hpp"

namespace spur {

struct LinkInput {
  // In either byte order. It must decode and define the ids that it uses, but need not be valid.
  std::span<const uint32_t> module;
  // For messages and the tables of variants. If empty, it is called "module 1" and so on.
  std::string name = {};
};

// With any of these set, each input after the first is an alternative to it for some devices, and
// the result uses SPV_INTEL_function_variants. docs/linker.md describes the tables.
struct VariantOptions {
  std::string targets_csv;
  std::string architectures_csv;
  // An input is chosen only where all its capabilities are supported.
  bool require_capabilities = false;
};

struct LinkOptions {
  // Keeps the exports, so that the result can be linked again.
  bool create_library = false;
  // Keeps the imports that nothing exports, instead of failing.
  bool allow_partial_linkage = false;
  // A function's pointer parameters may point to other types than its import says. Calls get casts.
  bool allow_pointer_mismatch = false;
  // The inputs may differ in SPIR-V version, and the result has the newest.
  bool use_highest_version = false;
  // Decodes the result again, to check that each id is defined once.
  bool verify_ids = false;
  VariantOptions variants = {};
  // Called if the result passes a limit beyond which a driver may refuse it, or is invalid.
  std::function<void(std::string_view message)> on_warning = {};
  // Fails if valid inputs give an invalid result. If an input is invalid too, that is a warning.
  bool validate_output = false;
  ValidateOptions validation = {};
};

// The result has the host's byte order.
SPUR_API Result<std::vector<uint32_t>> link(std::span<const LinkInput> inputs,
                                            const LinkOptions& options = {});

}  // namespace spur
