#include "support/failure.hpp"

#include "support/check.hpp"

namespace spur {

void throw_failure(ErrorKind kind, Position position, fmt::string_view format,
                   fmt::format_args args) {
  throw Failure{{kind, fmt::vformat(format, args), position}};
}

void assertion_failed() { fail(ErrorKind::Internal, "internal error: an assertion does not hold"); }

void assertion_failed(const char* condition, const char* file, int line) {
  fail(ErrorKind::Internal, "internal error at {}:{}: {} does not hold", file, line, condition);
}

}  // namespace spur
