// Runs the compute shader in the file that it is given, and prints each buffer's name and words.
// Standard input describes the resources, a line for each:
//   buffer NAME WORD...             "@OTHER BYTES" is the two words of an address in OTHER
//   image NAME VALUE
//   bind SET BINDING TYPE NAME...   TYPE is the number of a VkDescriptorType
#include <iostream>
#include <iterator>
#include <sstream>

#include "scene.hpp"

namespace spur::runner {
namespace {

template <typename T>
T take(std::istream& line) {
  T value{};
  if (!(line >> value)) throw std::runtime_error("a line lacks a value");
  return value;
}

std::vector<uint32_t> take_words(std::istream& line, const Scene& scene) {
  std::vector<uint32_t> words;
  for (std::string word; line >> word;) {
    if (word.starts_with('@')) {
      const uint64_t address = scene.address_of(word.substr(1)) + take<uint64_t>(line);
      words.push_back(static_cast<uint32_t>(address));
      words.push_back(static_cast<uint32_t>(address >> 32));
    } else {
      words.push_back(static_cast<uint32_t>(std::stoll(word)));
    }
  }
  return words;
}

void read_line(std::istream&& line, Scene& scene) {
  const auto command = take<std::string>(line);
  if (command == "bind") {
    const auto set = take<uint32_t>(line);
    const auto binding = take<uint32_t>(line);
    const auto type = static_cast<VkDescriptorType>(take<uint32_t>(line));
    scene.bind(set, binding, type, {std::istream_iterator<std::string>(line), {}});
  } else if (const auto name = take<std::string>(line); command == "image") {
    scene.add_image(name, take<float>(line));
  } else {
    scene.add_buffer(name, take_words(line, scene));
  }
}

void run(const std::string& module_path) {
  const Device device;
  Scene scene(device);
  for (std::string line; std::getline(std::cin, line);) read_line(std::istringstream(line), scene);
  scene.run(device.read_shader(module_path));
  for (const auto& [name, buffer] : scene.buffers()) {
    std::cout << name;
    for (const uint32_t word : buffer.words) std::cout << ' ' << word;
    std::cout << '\n';
  }
}

}  // namespace
}  // namespace spur::runner

int main(int count, char** arguments) {
  try {
    if (count != 2) throw std::runtime_error("usage: run_scene MODULE < RESOURCES");
    spur::runner::run(arguments[1]);
  } catch (const std::exception& error) {
    std::cerr << "run_scene: " << error.what() << '\n';
    return 1;
  }
}
