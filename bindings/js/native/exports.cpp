#include "exports.hpp"

#include <stdexcept>

namespace spur::js {
namespace {

val failed(const Rejection& rejection) {
  return Object().set("kind", name_of(rejection.kind)).set("diagnostic", rejection.diagnostic);
}

val failed(const Diagnostic& diagnostic) {
  return failed(Rejection{diagnostic.kind, diagnostic_of(diagnostic)});
}

}  // namespace

val outcome_of(const std::function<val()>& work) {
  try {
    const Result<val> result = catch_failures(work);
    return result ? to_js(Object().set("value", *result)) : failed(result.error());
  } catch (const Rejection& rejection) {
    return failed(rejection);
  } catch (const std::length_error&) {
    // A container that 32 bits cannot address.
    return failed(Diagnostic{ErrorKind::LimitExceeded, "out of memory"});
  }
}

}  // namespace spur::js
