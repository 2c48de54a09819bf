#include "spur/embed.hpp"

#include <map>

#include "support/failure.hpp"

namespace spur {
namespace {

constexpr std::string_view kSuffix = "_spv";

constexpr std::string_view kPreamble = R"(/* Written by Spur. */
#pragma once

#include <stddef.h>
#include <stdint.h>
)";

constexpr std::string_view kVariantType = R"(
#ifndef SPUR_VARIANT_DEFINED
#define SPUR_VARIANT_DEFINED
typedef struct spur_variant {
  const char* name;
  const uint32_t* words;
  size_t size; /* In bytes. */
} spur_variant;
#endif
)";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_alphanumeric(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// An octal escape ends after three digits, whatever follows. '?' could begin a trigraph.
std::string c_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?') {
      quoted += c;
    } else {
      quoted += fmt::format("\\{:03o}", static_cast<uint8_t>(c));
    }
  }
  return quoted + '"';
}

void append_words(std::string& text, std::string_view identifier, std::span<const uint32_t> words) {
  constexpr size_t kWordsPerLine = 8;
  text += fmt::format("\nstatic const uint32_t {}[] = {{", identifier);
  for (size_t i = 0; i < words.size(); ++i)
    fmt::format_to(std::back_inserter(text), "{}0x{:08x},", i % kWordsPerLine == 0 ? "\n  " : " ",
                   words[i]);
  text += "\n};\n";
}

void append_variants(std::string& text, const std::string& identifier, const VariantSet& set) {
  text += kVariantType;
  for (size_t i = 0; i < set.modules.size(); ++i)
    append_words(text, fmt::format("{}_{}", identifier, i), set.modules[i]);
  text += fmt::format("\nstatic const spur_variant {}[] = {{\n", identifier);
  for (const VariantSet::Entry& variant : set.variants) {
    if (variant.module >= set.modules.size())
      fail(ErrorKind::InvalidArgument, "the variant '{}' has no module", variant.name);
    text += fmt::format("  {{{0}, {1}_{2}, sizeof {1}_{2}}},\n", c_string(variant.name), identifier,
                        variant.module);
  }
  text += "};\n";
}

// As compilers write it. Backslashes are doubled only before what a backslash escapes.
std::string make_word(const std::string& path) {
  if (path.find_first_of("\r\n") != std::string::npos)
    fail(ErrorKind::InvalidArgument, "a depfile cannot name '{}', which has a line break", path);
  std::string word;
  size_t backslashes = 0;
  for (size_t i = 0; i < path.size(); ++i) {
    const char c = path[i];
    const bool ends_drive = i == 1 && path.size() > 2 && (path[2] == '/' || path[2] == '\\');
    if (c == ' ' || c == '\t') word.append(backslashes + 1, '\\');
    if (c == '#' || (c == ':' && !ends_drive)) word += '\\';
    if (c == '$') word += '$';
    backslashes = c == '\\' ? backslashes + 1 : 0;
    word += c;
  }
  return word;
}

}  // namespace

std::string c_identifier(std::string_view name) {
  std::string identifier;
  for (const char c : name) {
    if (is_alphanumeric(c)) {
      identifier += c;
    } else if (!identifier.empty() && identifier.back() != '_') {
      identifier += '_';
    }
  }
  if (identifier.empty() || is_digit(identifier[0])) identifier.insert(0, "shader_");
  if (identifier.back() == '_') identifier.pop_back();
  if (!identifier.ends_with(kSuffix)) identifier += kSuffix;
  return identifier;
}

Result<std::string> c_header(std::span<const EmbeddedShader> shaders) {
  return catch_failures([&] {
    std::string text(kPreamble);
    std::map<std::string, std::string_view> owners;
    for (const auto& [name, contents] : shaders) {
      const std::string identifier = c_identifier(name);
      if (const auto [other, is_new] = owners.emplace(identifier, name); !is_new)
        fail(ErrorKind::InvalidArgument, "'{}' and '{}' would both be declared as {}",
             other->second, name, identifier);
      if (!contents.variants.empty()) {
        append_variants(text, identifier, contents);
      } else if (contents.modules.size() == 1) {
        append_words(text, identifier, contents.modules[0]);
      } else {
        fail(ErrorKind::InvalidArgument, "'{}' needs either one module or variants", name);
      }
    }
    return text;
  });
}

Result<std::string> depfile(std::span<const std::string> targets,
                            std::span<const std::string> sources) {
  return catch_failures([&] {
    if (targets.empty()) fail(ErrorKind::InvalidArgument, "a depfile needs a target");
    std::string text;
    for (const std::string& target : targets) text += make_word(target) + ' ';
    text.back() = ':';
    for (const std::string& source : sources) text += " \\\n  " + make_word(source);
    return text + '\n';
  });
}

}  // namespace spur
