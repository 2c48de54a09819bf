#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in ivec4 joints;
layout(location = 4) in vec4 weights;
layout(location = 0) out vec3 world_normal;
layout(location = 1) out vec2 out_uv;
layout(location = 2) out vec3 to_eye;
layout(binding = 0) uniform Camera { mat4 projection; mat4 view; vec4 eye; } camera;
layout(binding = 1) readonly buffer Skin { mat4 bones[]; };
layout(push_constant) uniform Object { mat4 model; vec2 uv_scale; } object;

void main() {
  mat4 skin = weights.x * bones[joints.x] + weights.y * bones[joints.y];
  vec4 world = object.model * skin * vec4(position, 1.0);
  world_normal = normalize(mat3(object.model) * normal);
  out_uv = uv * object.uv_scale;
  out_uv.y = 1.0 - out_uv.y;
  to_eye = camera.eye.xyz - world.xyz;
  gl_Position = camera.projection * camera.view * world;
}
