#version 450

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;

layout(location = 0) out vec3 normal;
layout(location = 1) out vec2 uv;
layout(location = 2) out float depth;
layout(location = 3) out vec4 tint;
layout(location = 4) out vec3 view;

layout(binding = 0) uniform Camera {
  mat4 to_eye;
  mat4 to_clip;
};

void main() {
  vec4 eye = to_eye * vec4(in_position, 1);
  gl_Position = to_clip * eye;
  normal = mat3(to_eye) * in_normal;
  uv = in_uv;
  depth = length(eye.xyz);
  tint = vec4(1, 0.9, 0.8, 1);
  view = -eye.xyz;
}
