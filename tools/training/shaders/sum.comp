#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
struct Particle { vec4 place; vec4 speed; uint flags; };
layout(binding = 0) buffer Particles { Particle particles[]; };
layout(binding = 1) buffer Totals { uint alive; float energy[]; };
layout(binding = 2, rgba8) uniform writeonly image2D heat;
layout(push_constant) uniform Step { uint count; float time; } step;
shared float partial[64];

float energy_of(Particle particle) {
  switch (particle.flags & 3u) {
    case 0u: return 0.0;
    case 1u: return dot(particle.speed.xyz, particle.speed.xyz) * 0.5;
    default: break;
  }
  return particle.place.y * 9.8;
}

void main() {
  uint id = gl_GlobalInvocationID.x, lane = gl_LocalInvocationID.x;
  if (id >= step.count) return;
  float sum = 0.0;
  [[unroll]] for (uint i = 0u; i < 2u; ++i) sum += energy_of(particles[id * 2u + i]);
  particles[id].place += particles[id].speed * step.time;
  partial[lane] = sum > 0.0 ? sum : 0.0;
  for (uint width = 32u; width > 0u; width >>= 1) {
    barrier();
    if (lane < width) partial[lane] += partial[lane + width];
  }
  if (lane == 0u) {
    energy[gl_WorkGroupID.x] = partial[0];
    atomicAdd(alive, 1u);
    imageStore(heat, ivec2(id % 256u, id / 256u), vec4(sum));
  }
}
