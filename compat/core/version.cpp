#include "spur/version.hpp"

#include <array>
#include <cstdio>

#include "spirv-tools/libspirv.h"

const char* spvSoftwareVersionString() { return spur::kCompatibleVersion; }

const char* spvSoftwareVersionDetailsString() {
  static const auto details = [] {
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), "SPIRV-Tools %s (Spur %s)", spur::kCompatibleVersion,
                  spur::version());
    return text;
  }();
  return details.data();
}
