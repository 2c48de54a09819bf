// The passes that make a shader report on itself. docs/instrumentation.md describes their buffers.
#pragma once

#include "ir/module.hpp"

namespace spur::passes {

struct InstrumentOptions {
  uint32_t set = 7;         // The descriptor set of the added buffers.
  uint32_t shader_id = 23;  // Copied into every record.
};

// Indexes into descriptor arrays of fixed length are always checked. These are the further checks.
struct DescriptorChecks {
  bool length = false;  // Indexes into runtime descriptor arrays.
  bool init = false;    // That the descriptor was written.
  bool buffer = false;  // Offsets into uniform and storage buffers.
  bool texel = false;   // Coordinates in texel buffers.
};

// An access that fails a check is recorded and left out; if it has a result, that is zero.
bool check_descriptors(ir::Module& module, InstrumentOptions options, DescriptorChecks checks);
bool check_addresses(ir::Module& module, InstrumentOptions options);

// Replaces each DebugPrintf by a record of its format's id and its arguments.
bool record_printfs(ir::Module& module, InstrumentOptions options);

}  // namespace spur::passes
