#version 450

layout(constant_id = 0) const bool LIT = true;
layout(constant_id = 1) const bool SHINY = false;
layout(constant_id = 2) const bool FOG = false;

layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 2) in float depth;
layout(location = 3) in vec4 tint;
layout(location = 4) in vec3 view;
layout(location = 0) out vec4 color;

layout(binding = 1) uniform sampler2D albedo;

void main() {
  color = texture(albedo, uv) * tint;
  if (LIT) {
    const vec3 sun = vec3(0.6, 0.8, 0);
    vec3 facing = normalize(normal);
    color.rgb *= max(dot(facing, sun), 0.1);
    if (SHINY) color.rgb += pow(max(dot(reflect(-sun, facing), normalize(view)), 0), 32);
  }
  if (FOG) color.rgb = mix(vec3(0.7), color.rgb, exp(-0.02 * depth));
}
