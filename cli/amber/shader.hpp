// The SHADER declaration.
#pragma once

#include <filesystem>
#include <vector>

#include "amber/names.hpp"
#include "spur/validate.hpp"

namespace spur::cli::amber {

struct Shader {
  std::vector<uint32_t> words;
  TargetEnv env = kDefaultTargetEnv;
};

struct ShaderSources {
  std::filesystem::path folder;
  // For a shader that names none.
  std::optional<TargetEnv> env;
  Names<std::string_view> virtual_files{"virtual file"};
};

// As for a device that has every feature.
ValidateOptions lenient_validation(ValidateOptions options);

// `format` is named as in AmberScript. Errors are reported on `line`; those of assembly count from
// `first_line`, unless that is 0.
Shader compile_shader(std::string_view format, std::string_view source,
                      std::optional<TargetEnv> env, size_t line, size_t first_line);

// Reads and compiles what follows the shader's name.
Shader parse_shader(Words& words, ShaderSources& sources);

}  // namespace spur::cli::amber
