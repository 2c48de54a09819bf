#include "spur/version.hpp"

namespace spur {

const char* version() { return SPUR_VERSION; }

}  // namespace spur
