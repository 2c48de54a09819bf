// float_chars::from_chars() reads a float or a double, which not every standard library can.
#pragma once

#ifdef SPUR_USE_FAST_FLOAT
#include <fast_float/fast_float.h>
#else
#include <charconv>
#endif

namespace spur {

#ifdef SPUR_USE_FAST_FLOAT
// Its older releases give an infinity or 0 for a number that is out of range, and no error.
namespace float_chars = fast_float;
#else
namespace float_chars = std;
#endif

}  // namespace spur
