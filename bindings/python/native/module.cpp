#include "conversions.hpp"
#include "spur/version.hpp"

// NOLINTNEXTLINE(performance-unnecessary-value-param): nanobind declares the parameter.
NB_MODULE(_native, module) {
  module.attr("version") = std::string(spur::version());
  spur::python::bind_transforming(module);
  spur::python::bind_inspecting(module);
  spur::python::bind_running(module);
}
