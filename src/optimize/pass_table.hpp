// The one table of passes. It drives flag parsing, help and the reference in docs/.
#pragma once

#include <span>

#include "passes/pass.hpp"

namespace spur {

enum class PassKind : uint8_t {
  // Relies on what instructions mean. It is skipped if an unknown extension may have changed that,
  // and decoration groups are flattened before it.
  Semantic,
  // Semantic, but never skipped, since the caller relies on its effect.
  Demanded,
  // Semantic, and made of steps that it reports to the observer itself.
  Recipe,
  // Works on any module that loads.
  Structural,
};

struct PassInfo {
  std::string_view flag;
  std::string_view summary;
  bool (*run)(PassContext&);
  std::string_view argument = {};  // As in PassDescription.
  // Throws a Failure if the argument is wrong, so that a bad flag is refused before any work.
  void (*check_argument)(std::string_view) = nullptr;
  PassKind kind = PassKind::Semantic;
  // The runner undoes the pass if the module would take more bytes than before.
  bool never_grows = false;
  // It fixes values that the module left open, and some values may make the module invalid.
  bool specializes = false;

  bool needs_known_extensions() const {
    return kind == PassKind::Semantic || kind == PassKind::Recipe;
  }
};

// Null if there is none.
const PassInfo* find_pass(std::string_view flag);

// Throws a Failure unless `text` is a whole number that fits.
uint32_t parse_count(std::string_view text);

// The table's rows, a file of table/ for each group.
std::span<const PassInfo> recipe_rows();
std::span<const PassInfo> engine_rows();
std::span<const PassInfo> rewrite_rows();
std::span<const PassInfo> loop_rows();
std::span<const PassInfo> specialization_rows();
std::span<const PassInfo> housekeeping_rows();
std::span<const PassInfo> interface_rows();
std::span<const PassInfo> portability_rows();
std::span<const PassInfo> instrumentation_rows();

}  // namespace spur
