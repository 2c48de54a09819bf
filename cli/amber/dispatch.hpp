// The RUN command: lends a pipeline's buffers to the interpreter.
#pragma once

#include "amber/pipeline.hpp"

namespace spur::cli::amber {

// It has every feature and extension.
struct Device {
  void enable(std::string_view feature) { is_robust |= feature == "robustBufferAccess"; }

  RunOptions settings;  // Those that the script does not make.
  bool is_robust = false;
};

// Throws a Failure if the shader is invalid or goes wrong, or if a binding is wrong.
void dispatch(const ComputePipeline& pipeline, std::array<uint32_t, 3> workgroups,
              const Device& device);

}  // namespace spur::cli::amber
