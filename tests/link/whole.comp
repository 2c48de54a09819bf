// What linking caller.spvasm with library.glsl must amount to.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "library.glsl"

layout(local_size_x = 8) in;
layout(binding = 0, std430) buffer Data { uint values[]; } data;

void main() {
  data.values[gl_GlobalInvocationID.x] = scramble(data.values[gl_GlobalInvocationID.x]);
}
