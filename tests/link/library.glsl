// Linked into caller.spvasm, and also included by whole.comp.
layout(binding = 1, std430) buffer Table { uint entries[]; } table;

uint scramble(uint x) {
  uint sum = gl_GlobalInvocationID.x;
  for (uint i = 0; i < (x & 7); ++i) sum = max(sum * 31, table.entries[(x + i) & 1023]) + 1;
  return sum;
}
