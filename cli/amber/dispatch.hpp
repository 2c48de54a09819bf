// The RUN command: lends a pipeline's buffers to the interpreter.
#pragma once

#include "amber/pipeline.hpp"

namespace spur::cli::amber {

// `device` has the settings that the script does not make. Throws a Failure if the shader is
// invalid or a binding is wrong.
RunReport dispatch(const ComputePipeline& pipeline, std::array<uint32_t, 3> workgroups,
                   const RunOptions& device);

}  // namespace spur::cli::amber
