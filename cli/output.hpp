// Where a command writes, and what it must not write over.
#pragma once

#include <optional>

#include "platform/files.hpp"

namespace spur::cli {

inline constexpr char kDefaultOutput[] = "out.spv";

// For a path that the program chose, not the user. Throws a Failure if the file there holds source
// text, from which the binary that would replace it cannot be got back.
void protect_source(const std::string& path);

// The file that -o named, or else the default.
platform::OutputFile named_or_default(const std::optional<std::string>& path);

// Throws a Failure for a terminal.
void write_module(const platform::OutputFile& output, std::span<const uint32_t> words);

// On a terminal, control characters other than Spur's own colors are spelled out.
void write_text(const platform::OutputFile& output, std::string_view text);

}  // namespace spur::cli
