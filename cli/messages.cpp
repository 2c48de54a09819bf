#include "messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <utility>
#include <vector>

#include "inspect/printable.hpp"
#include "output.hpp"
#include "platform/files.hpp"
#include "spur/version.hpp"
#include "support/failure.hpp"

namespace spur::cli {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (c == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

InputError current_error() {
  try {
    throw;
  } catch (const InputError& error) {
    return error;
  } catch (const Failure& failure) {
    return {.message = failure.diagnostic.message};
  } catch (const std::bad_alloc&) {
    return {.message = "out of memory"};
  } catch (const std::exception& error) {
    return {.message = error.what()};
  }
}

void print_error(Dialect dialect, const InputError& error) {
  const std::string prefix = dialect == Dialect::SpirvTools
                                 ? fmt::format("error: line {}", error.line)
                                 : (error.place.empty() ? "spur" : error.place) + ": error";
  print_note(fmt::format("{}: {}\n{}", prefix, error.message, error.excerpt));
}

void print_warning(Dialect dialect, std::string_view file, std::string_view text) {
  print_note(dialect == Dialect::SpirvTools
                 ? fmt::format("warning: line 0: {}\n  in {}\n", text, file)
                 : fmt::format("{}: warning: {}\n", file, text));
}

void print_note(std::string_view lines) {
  std::fputs(inspect::printable_lines(lines).c_str(), stderr);
}

void print(std::string_view text) { write_text(platform::OutputFile("-"), text); }

std::string version_text() {
  return fmt::format("Spur {}, compatible with SPIRV-Tools v{}\n", version(), kCompatibleVersion);
}

std::string suggestion(std::string_view word, std::span<const std::string_view> candidates) {
  std::string_view best;
  size_t limit = std::max<size_t>(3, word.size() / 3 + 1);
  for (const std::string_view candidate : candidates) {
    const size_t distance = edit_distance(word, candidate);
    if (distance >= limit || distance >= candidate.size()) continue;
    best = candidate;
    limit = distance;
  }
  return best.empty() ? "" : fmt::format("; did you mean '{}'?", best);
}

}  // namespace spur::cli
