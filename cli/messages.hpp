// What the program says, apart from its output.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace spur::cli {

// Under the names spirv-*, messages have the form that scripts expect from SPIRV-Tools.
enum class Dialect : uint8_t { Spur, SpirvTools };

inline constexpr std::string_view kToolPrefix = "spirv-";

constexpr Dialect dialect_of(std::string_view program) {
  return program.starts_with(kToolPrefix) ? Dialect::SpirvTools : Dialect::Spur;
}

struct InputError {
  std::string message;
  std::string place;    // As in "a.spvasm:3:7" or "a.spv: word 12"; empty for none.
  size_t line = 0;      // Of text, or the instruction's number in a binary. From 1; 0 for none.
  std::string excerpt;  // Whole lines that show the place.
};

// For a `catch` block: what went wrong, whichever exception says so.
InputError current_error();

// All that goes to standard error passes through this. It spells out control characters, which may
// come from a module or a file's name, and a failure to write does not fail the run.
void print_note(std::string_view lines);
void print_error(Dialect dialect, const InputError& error);
void print_warning(Dialect dialect, std::string_view file, std::string_view text);

// To standard output. Throws a Failure if it cannot be written.
void print(std::string_view text);

std::string version_text();

// As in "; did you mean 'x'?", or empty if no candidate is close to `word`.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace spur::cli
