#include "amber/shader.hpp"

#include "platform/files.hpp"
#include "platform/programs.hpp"
#include "spur/text.hpp"
#include "support/failure.hpp"
#include "support/path.hpp"

namespace spur::cli::amber {
namespace {

std::string run_glslang(std::string_view source, bool is_hlsl, std::optional<TargetEnv> env) {
  const platform::TemporaryFolder folder("");
  const std::string path = (to_path(folder.path()) / "shader.comp").string();
  platform::OutputFile(path).write(std::as_bytes(std::span(source)));
  std::vector<std::string> command = {"glslang", "-V", path, "-o", path + ".spv"};
  if (is_hlsl) command.insert(command.end(), {"-D", "-e", "main"});
  if (env) {
    std::string name(describe(*env).name);
    // glslang takes the two halves of "vulkan1.1spv1.4" apart.
    const size_t version = name.find("spv");
    if (version != 0) command.insert(command.end(), {"--target-env", name.substr(0, version)});
    if (version != std::string::npos)
      command.insert(command.end(), {"--target-env", "spirv" + name.substr(version + 3)});
  }
  const platform::ProgramEnd end = platform::run_program(command, {.log_path = path + ".log"});
  if (end.cause != platform::ProgramEnd::Cause::Exited || end.code != 0)
    fail(ErrorKind::InvalidText, "glslang refuses the shader:\n{}",
         platform::read_file(path + ".log"));
  return platform::read_file(path + ".spv");
}

// Amber takes the version of assembly from its own command line, so a script need not name one.
void choose_version(std::vector<uint32_t>& module) {
  constexpr uint32_t kFirst = 0x10000;
  constexpr uint32_t kStep = 0x100;
  const uint32_t stated = module[1];
  const ValidateOptions lenient = lenient_validation({.extra_rules = false});
  for (module[1] = kFirst; module[1] < stated; module[1] += kStep) {
    if (validate(module, kDefaultTargetEnv, lenient).empty()) return;
  }
}

}  // namespace

ValidateOptions lenient_validation(ValidateOptions options) {
  options.skip_block_layout = true;
  options.allow_local_size_id = true;
  options.allow_vulkan_32_bit_bitwise = true;
  return options;
}

Shader compile_shader(std::string_view format, std::string_view source,
                      std::optional<TargetEnv> env, size_t line, size_t first_line) {
  const bool is_assembly = format == "SPIRV-ASM";
  Result<std::vector<uint32_t>> module =
      is_assembly                   ? assemble(source, {.env = env})
      : format.starts_with("SPIRV") ? read_module(source)
                                    : read_module(run_glslang(source, format == "HLSL", env));
  if (!module) {
    const Diagnostic& error = module.error();
    throw ScriptError{is_assembly && first_line != 0 ? first_line + error.position.line : line,
                      error.message};
  }
  if (is_assembly && !env) choose_version(*module);
  return {std::move(*module), is_assembly ? env.value_or(kDefaultTargetEnv) : kDefaultTargetEnv};
}

Shader parse_shader(Words& words, ShaderSources& sources) {
  const size_t line = words.line();
  const std::string_view format = words.take("a format");
  if (format != "GLSL" && format != "HLSL" && format != "SPIRV-ASM" && format != "SPIRV-HEX" &&
      format != "SPIRV-BIN")
    words.fail("shaders in {} are not supported", format);
  std::optional<TargetEnv> env = sources.env;
  if (words.accept("TARGET_ENV")) {
    env = parse_target_env(words.peek());
    if (!env) words.unexpected("a target environment");
    words.take("");
  }
  const bool is_inline = words.peek().empty();
  const std::string source(
      words.accept("VIRTUAL_FILE") ? std::string(sources.virtual_files.take(words))
      : words.accept("FILE")
          ? platform::read_file((sources.folder / to_path(words.take("a file's name"))).string())
          : std::string(words.take_text()));
  return compile_shader(format, source, env, line, is_inline ? line + 1 : 0);
}

}  // namespace spur::cli::amber
