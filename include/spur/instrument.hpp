// Reads what instrumented shaders write. docs/instrumentation.md describes the buffers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "spur/diagnostic.hpp"
#include "spur/export.hpp"

namespace spur {

struct ShaderRecord {
  enum class Kind { Printf, Error };

  Kind kind = Kind::Error;
  // What was printed, or what went wrong. Control characters but tab and newline are escaped.
  std::string text;
  uint32_t shader_id = 0;
  uint32_t instruction = 0;  // Counts from zero in the module before instrumentation.
  std::string invocation;    // As in "compute invocation (3, 0, 0)".
  std::string file;
  uint32_t line = 0;  // Counts from one; 0 if the module does not say.
};

struct DecodedRecords {
  std::vector<ShaderRecord> records;
  // What kept a part of the buffer from being read, such as an overflow.
  std::vector<std::string> problems;
};

struct RecordOptions {
  // Passes over the records of other shaders, which need other modules.
  std::optional<uint32_t> shader_id;
};

// `module` is the shader as it was before instrumentation. The instrumented one serves too, but
// gives no source lines, and the types of printf's arguments are then taken from the format.
// `buffer` is a whole output buffer, of errors or of printf, in the host's byte order.
// Only a bad module is a failure; a bad buffer gives what could be read, and `problems`.
SPUR_API Result<DecodedRecords> decode_records(std::span<const uint32_t> module,
                                               std::span<const std::byte> buffer,
                                               const RecordOptions& options = {});

}  // namespace spur
