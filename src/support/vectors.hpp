// SPUR_HAS_VECTORS is defined if the compiler has the vector types of GCC. Code that uses them has
// a plain loop beside it, which SPUR_PLAIN_LOOPS selects with any compiler.
#pragma once

#if defined(__GNUC__) && !defined(SPUR_PLAIN_LOOPS)
#define SPUR_HAS_VECTORS
#endif
