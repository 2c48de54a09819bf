// A test for the reducer that accepts every module, if its own arguments arrive whole.
#include <chrono>
#include <string>
#include <thread>
#include <vector>

int main(int argc, char** argv) {
  constexpr int kAccessViolation = static_cast<int>(0xC0000005);
  const std::vector<std::string> arguments(argv + 1, argv + argc - 1);
  if (arguments[0] == "crash") return kAccessViolation;
  if (arguments[0] == "hang") std::this_thread::sleep_for(std::chrono::minutes(10));
  return arguments == std::vector<std::string>{"words", "", R"(a "b" \"c & d\)"} ? 0 : 1;
}
