#version 310 es
precision mediump float;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D picture;
layout(constant_id = 0) const bool kCutsOut = true;

void main() {
  color = texture(picture, uv) * tint;
  if (kCutsOut && color.a < 0.5) discard;
  color.rgb = pow(color.rgb, vec3(1.0 / 2.2));
}
