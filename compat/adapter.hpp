// What the adapters of all libraries share: the opaque objects, and conversions to and from the
// C interface's types.
#pragma once

#include <algorithm>
#include <memory>
#include <new>
#include <optional>
#include <span>

#include "inspect/printable.hpp"
#include "spirv-tools/libspirv.hpp"
#include "spur/diagnostic.hpp"
#include "spur/optimize.hpp"
#include "spur/target_env.hpp"
#include "spur/validate.hpp"

struct spv_context_t {
  spur::TargetEnv env;
  spvtools::MessageConsumer consumer = {};
};

struct spv_validator_options_t {
  spur::ValidateOptions validate;
};

struct spv_optimizer_options_t {
  spur::OptimizeOptions optimize;
};

namespace spur::compat {

// Indexed by TargetEnv.
// clang-format off
inline constexpr spv_target_env kEnvs[] = {
    SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2, SPV_ENV_UNIVERSAL_1_3,
    SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5, SPV_ENV_UNIVERSAL_1_6,
    SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_1_SPIRV_1_4,
    SPV_ENV_VULKAN_1_2, SPV_ENV_VULKAN_1_3, SPV_ENV_VULKAN_1_4,
    SPV_ENV_OPENCL_1_2, SPV_ENV_OPENCL_EMBEDDED_1_2, SPV_ENV_OPENCL_2_0, SPV_ENV_OPENCL_EMBEDDED_2_0,
    SPV_ENV_OPENCL_2_1, SPV_ENV_OPENCL_EMBEDDED_2_1, SPV_ENV_OPENCL_2_2, SPV_ENV_OPENCL_EMBEDDED_2_2,
    SPV_ENV_OPENGL_4_0, SPV_ENV_OPENGL_4_1, SPV_ENV_OPENGL_4_2, SPV_ENV_OPENGL_4_3,
    SPV_ENV_OPENGL_4_5,
};
// clang-format on

inline spv_target_env to_c(TargetEnv env) { return kEnvs[static_cast<size_t>(env)]; }

inline std::optional<TargetEnv> from_c(spv_target_env env) {
  const spv_target_env* found = std::ranges::find(kEnvs, env);
  if (found == std::end(kEnvs)) return std::nullopt;
  return static_cast<TargetEnv>(found - kEnvs);
}

inline spv_position_t to_c(const Position& position) {
  // Clients show a validator's index as a line: the instruction's number, from 1.
  return {position.line, position.column,
          position.instruction ? *position.instruction + 1 : position.index};
}

inline spv_result_t to_c(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::InvalidBinary: return SPV_ERROR_INVALID_BINARY;
    case ErrorKind::InvalidText: return SPV_ERROR_INVALID_TEXT;
    case ErrorKind::InvalidModule: return SPV_ERROR_INVALID_DATA;
    case ErrorKind::InvalidArgument: return SPV_ERROR_INVALID_VALUE;
    case ErrorKind::LimitExceeded: return SPV_ERROR_OUT_OF_MEMORY;
    case ErrorKind::Internal: break;
  }
  return SPV_ERROR_INTERNAL;
}

// For spvBinaryDestroy() to release.
inline spv_binary new_binary(std::span<const uint32_t> words) {
  auto code = std::make_unique_for_overwrite<uint32_t[]>(words.size());
  std::copy_n(words.data(), words.size(), code.get());
  return new spv_binary_t{code.release(), words.size()};
}

inline spv_message_level_t level_of(const Diagnostic& error) {
  return error.kind == ErrorKind::Internal ? SPV_MSG_INTERNAL_ERROR : SPV_MSG_ERROR;
}

// Clients print messages as they are, and those quote the module's strings.
inline void tell(const spvtools::MessageConsumer& consumer, const Diagnostic& error) {
  if (consumer)
    consumer(level_of(error), "input", to_c(error.position),
             inspect::printable_lines(error.message).c_str());
}

// For an `on_warning` option. `consumer` must outlive the result.
inline auto warnings_to(const spvtools::MessageConsumer& consumer) {
  return [&consumer](std::string_view text) {
    if (consumer) consumer(SPV_MSG_WARNING, "input", {}, inspect::printable_lines(text).c_str());
  };
}

// Hands `error` to the caller if it asked for it, or else to the context's consumer, and gives the
// matching result.
inline spv_result_t report(spv_const_context context, const Diagnostic& error,
                           spv_diagnostic* out) {
  if (out) {
    spv_position_t position = to_c(error.position);
    *out = spvDiagnosticCreate(&position, inspect::printable_lines(error.message).c_str());
    if (*out) (*out)->isTextSource = error.kind == ErrorKind::InvalidText;
  } else {
    tell(context->consumer, error);
  }
  return to_c(error.kind);
}

// No exception may cross the C interface.
template <typename Work>
spv_result_t guarded(Work&& work) noexcept {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return SPV_ERROR_OUT_OF_MEMORY;
  } catch (...) {
    return SPV_ERROR_INTERNAL;
  }
}

}  // namespace spur::compat
