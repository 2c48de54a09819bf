// Optimizes the assembly on standard input through Spur's own interface.
#include <iostream>
#include <iterator>
#include <spur/optimize.hpp>
#include <spur/text.hpp>

namespace {

int report(const spur::Diagnostic& error) {
  std::cerr << error.message << '\n';
  return 1;
}

}  // namespace

int main() {
  const auto module = spur::assemble(std::string(std::istreambuf_iterator<char>(std::cin), {}));
  if (!module) return report(module.error());

  spur::Pipeline pipeline;
  if (const auto error = pipeline.add("-O")) return report(*error);
  const auto optimized = spur::optimize(*module, pipeline);
  if (!optimized) return report(optimized.error());

  const auto text = spur::disassemble(*optimized);
  if (!text) return report(text.error());
  std::cout << *text;
}
