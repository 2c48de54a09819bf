#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  vec2 grid = abs(fract(uv) - 0.5) / fwidth(uv);
  if (min(grid.x, grid.y) > 1.0) discard;
  color = vec4(grid, 0.0, 1.0);
}
