// Text that takes modules into a build: a C header with their words, and a depfile.
#pragma once

#include "spur/specialize.hpp"

namespace spur {

struct EmbeddedShader {
  // Any text, such as a file's name. "post/blur.comp.spv" is declared as post_blur_comp_spv.
  std::string name;
  // One module and no variants give an array of words. Variants give an array of spur_variant.
  VariantSet contents;
};

// Valid as C and as C++, and never a keyword or a reserved name. It ends in "_spv".
SPUR_API std::string c_identifier(std::string_view name);

// For C99 and C++11. Fails if two shaders would get the same identifier.
SPUR_API Result<std::string> c_header(std::span<const EmbeddedShader> shaders);

// One rule, as Make, Ninja and CMake read it. Fails on a path with a line break.
SPUR_API Result<std::string> depfile(std::span<const std::string> targets,
                                     std::span<const std::string> sources);

}  // namespace spur
