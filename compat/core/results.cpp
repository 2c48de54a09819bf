// The objects that calls hand back: binaries, texts and diagnostics.
#include <cstdio>
#include <cstring>

#include "adapter.hpp"

void spvBinaryDestroy(spv_binary binary) {
  if (binary) delete[] binary->code;
  delete binary;
}

void spvTextDestroy(spv_text text) {
  if (text) delete[] text->str;
  delete text;
}

spv_diagnostic spvDiagnosticCreate(spv_position position, const char* message) {
  const size_t size = std::strlen(message) + 1;
  std::unique_ptr<char[]> copy(new (std::nothrow) char[size]);
  if (!copy) return nullptr;
  std::memcpy(copy.get(), message, size);
  return new (std::nothrow) spv_diagnostic_t{*position, copy.release(), false};
}

void spvDiagnosticDestroy(spv_diagnostic diagnostic) {
  if (diagnostic) delete[] diagnostic->error;
  delete diagnostic;
}

spv_result_t spvDiagnosticPrint(spv_diagnostic diagnostic) {
  if (!diagnostic) return SPV_ERROR_INVALID_DIAGNOSTIC;
  const spv_position_t& at = diagnostic->position;
  if (diagnostic->isTextSource) {
    std::fprintf(stderr, "error: %zu: %zu: %s\n", at.line + 1, at.column + 1, diagnostic->error);
  } else if (at.index != 0) {
    std::fprintf(stderr, "error: %zu: %s\n", at.index, diagnostic->error);
  } else {
    std::fprintf(stderr, "error: %s\n", diagnostic->error);
  }
  return SPV_SUCCESS;
}
