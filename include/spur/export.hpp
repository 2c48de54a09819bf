#pragma once

// Marks what the shared library exports. Everything else is compiled with hidden visibility.
#define SPUR_API [[gnu::visibility("default")]]
