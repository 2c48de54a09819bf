// Prints the assembly on standard input, optimized. It is compiled without exceptions.
#include <iostream>
#include <iterator>

#include "compiler.hpp"

int main() {
  // The assembler and the validator each fail once, which must end inside the library.
  for (const char* wrong : {"OpWrong", "OpMemoryModel Logical GLSL450"}) {
    if (!compile(wrong, SPV_ENV_VULKAN_1_3).empty()) return 1;
  }
  std::cout << compile({std::istreambuf_iterator<char>(std::cin), {}}, SPV_ENV_VULKAN_1_3);
}
