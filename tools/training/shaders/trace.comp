#version 450
layout(local_size_x = 8, local_size_y = 8) in;
struct Hit { float distance; uint cell; bool found; };
layout(binding = 0) readonly buffer Grid { uint words[]; } grid;
layout(binding = 1, rgba16f) uniform writeonly image2D target;
layout(binding = 2) uniform Scene { mat4 view; vec4 tint[4]; ivec2 size; uint steps; } scene;
shared uint visits[64];
uint seed;

uint next_random() {
  seed = seed * 747796405u + 2891336453u;
  uint word = ((seed >> ((seed >> 28) + 4u)) ^ seed) * 277803737u;
  return (word >> 22) ^ word;
}

Hit march(float x, float y, float z, vec3 way) {
  Hit hit = Hit(0.0, 0u, false);
  bool is_lost = false;
  for (uint i = 0u; i < scene.steps; i++) {
    uint cell = (uint(x) & 31u) | (uint(y) & 31u) << 5 | min(uint(z), 31u) << 10;
    if (cell / 32u >= uint(grid.words.length())) { is_lost = true; break; }
    if ((grid.words[cell / 32u] >> cell % 32u & 1u) != 0u) return Hit(hit.distance, cell, true);
    float stride = (i & 3u) == 0u ? 0.5 : 1.0;
    x += way.x * stride;
    y += way.y * stride;
    z += way.z * stride;
    hit.distance += stride * sqrt(way.x * way.x + way.y * way.y + way.z * way.z);
  }
  if (is_lost) hit.distance = -1.0;
  return hit;
}

void main() {
  uvec2 pixel = gl_GlobalInvocationID.xy;
  uint lane = gl_LocalInvocationIndex;
  if (int(pixel.x) >= scene.size.x || int(pixel.y) >= scene.size.y) return;
  seed = pixel.y * uint(scene.size.x) + pixel.x;
  float weights[3];
  for (int i = 0; i < 3; i++) weights[i] = 1.0 / float(1 << i);
  float r = 0.0, g = 0.0, b = 0.0;
  int samples = 0;
  while (samples < 16) {
    float u = (float(pixel.x) + float(next_random() & 255u) / 256.0) * 2.0 - 1.0;
    float v = (float(pixel.y) + float(next_random() % 256u) / 256.0) * 2.0 - 1.0;
    mat4 m = scene.view;
    vec3 way = vec3(m[0].x * u + m[1].x * v + m[2].x, m[0].y * u + m[1].y * v + m[2].y,
                    m[0].z * u + m[1].z * v + m[2].z);
    Hit hit = march(m[3].x, m[3].y, m[3].z, normalize(way));
    samples += 1;
    if (!hit.found || lane >= 64u) continue;
    uint kind = hit.cell % 4u;
    vec4 tint = kind < 4u ? scene.tint[kind] : vec4(1.0, 0.0, 1.0, 1.0) * 0.5;
    float light = weights[0] / (weights[2] + hit.distance * hit.distance * (2.0 / 3.0));
    r += tint.r * light;
    g += tint.g * light;
    b += tint.b * light;
    visits[clamp(lane, 0u, 63u)] += 1u;
  }
  imageStore(target, ivec2(pixel), vec4(r / 16.0, g / 16.0, b / 16.0, float(visits[lane])));
}
