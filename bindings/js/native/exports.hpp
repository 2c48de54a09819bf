// Makes functions known to JavaScript, where each gives {value}, or else {kind, diagnostic}.
#pragma once

#include <emscripten/bind.h>

#include "input.hpp"

namespace spur::js {

val outcome_of(const std::function<val()>& work);

template <auto function>
struct Export;

template <typename... Args, val (*function)(Args...)>
struct Export<function> {
  static void as(const char* name) { emscripten::function(name, &call); }

  static val call(Args... args) {
    return outcome_of([&] { return function(args...); });
  }
};

}  // namespace spur::js
