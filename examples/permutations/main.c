#include <stdio.h>

#include "foggy.h"
#include "surfaces.h"

int main(void) {
  /* `words` and `size` are the pCode and the codeSize of a VkShaderModuleCreateInfo. */
  for (size_t i = 0; i < sizeof surface_frag_spv / sizeof *surface_frag_spv; ++i)
    printf("%s: %zu bytes\n", surface_frag_spv[i].name, surface_frag_spv[i].size);
  printf("foggy pipeline: %zu bytes\n", sizeof foggy_surface_vert_spv + sizeof foggy_surface_frag_spv);
  return 0;
}
