// Runs the compute shader on standard input for a few rounds of fixed pseudo-random data, and
// prints a line for each buffer after each round.
#include <cstring>
#include <iostream>
#include <iterator>
#include <random>
#include <vector>

#include "kernel.hpp"

namespace spur::runner {
namespace {

// Small values reach the branches that compare for equality; large ones wrap around.
constexpr uint32_t kMaskOfRound[] = {0x3, 0xFF, 0xFFFFFFFF};
// Not the defaults, so that a pass that folds those is caught. The last is a Boolean.
constexpr uint32_t kSpecialization[] = {0xFFFFFFFD, 77, 1};

std::vector<uint32_t> read_module() {
  const std::string bytes(std::istreambuf_iterator<char>(std::cin), {});
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  if (words.empty()) throw std::runtime_error("there is no module on standard input");
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  return words;
}

void run() {
  const Device device;
  const Kernel kernel(device, read_module(), kSpecialization);
  std::mt19937 random;
  for (const uint32_t mask : kMaskOfRound) {
    const auto fill = [&](std::span<uint32_t> words) {
      for (uint32_t& word : words) word = random() & mask;
    };
    std::array<uint32_t, kPushedWords> pushed = {};
    fill(pushed);
    for (const Buffer& buffer : kernel.buffers()) fill(buffer.words);
    kernel.run(pushed);
    for (const Buffer& buffer : kernel.buffers()) {
      for (const uint32_t word : buffer.words) std::cout << word << ' ';
      std::cout << '\n';
    }
  }
}

}  // namespace
}  // namespace spur::runner

int main() {
  try {
    spur::runner::run();
  } catch (const std::exception& error) {
    std::cerr << "run_compute: " << error.what() << '\n';
    return 1;
  }
}
