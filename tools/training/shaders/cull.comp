#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const bool kOcclusion = true;

struct Bounds { vec3 center; float radius; };
struct Draw { uint first; uint count; int offset; uint flags; };
layout(std430, binding = 0) readonly buffer AllBounds { Bounds bounds[]; };
layout(std430, binding = 1) buffer Draws { uint visible; Draw draws[]; };
layout(binding = 2, r32ui) uniform uimage2D counts;
layout(binding = 3) uniform texture2D depth;
layout(binding = 4) uniform sampler nearest;
layout(push_constant) uniform View { vec4 planes[4]; ivec2 size; uint total; } view;

uint hash(uint x) {
  x ^= x >> 16;
  x *= 0x7feb352du;
  return (x ^ x >> 15) & 0xffffu;
}

bool is_inside(Bounds b) {
  for (int i = 0; i < 4; ++i) {
    if (dot(view.planes[i].xyz, b.center) + view.planes[i].w < -b.radius) return false;
  }
  return true;
}

void choose_level(inout Draw draw, uint level) {
  switch (level) {
    case 0u: break;
    case 1u: draw.count >>= 1; break;
    case 2u: draw.first += draw.count; draw.count /= 3u; break;
    default: draw.flags |= 4u;
  }
}

void main() {
  uint id = gl_GlobalInvocationID.x;
  if (id >= view.total) return;
  Bounds b = bounds[id];
  bool keep = is_inside(b) && b.radius > 0.0;
  ivec2 texel = clamp(ivec2(b.center.xy * vec2(view.size)), ivec2(0), view.size - 1);
  if (kOcclusion && keep) keep = texelFetch(sampler2D(depth, nearest), texel, 0).x <= b.center.z;
  Draw draw = draws[id];
  choose_level(draw, hash(id) % 4u);
  draw.offset = keep ? int(subgroupBallotExclusiveBitCount(subgroupBallot(keep))) : -1;
  while (draw.count > 255u) draw.count -= floatBitsToUint(b.radius) & 15u | 1u;
  if (keep) {
    draws[atomicAdd(visible, 1u)] = draw;
    imageStore(counts, texel, imageLoad(counts, texel) + uvec4(1));
  }
}
