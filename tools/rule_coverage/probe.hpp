// Included before each of the validator's sources, so that every rule says when it is broken.
#pragma once

#include <cstdio>

#include "validate/module.hpp"

namespace spur::val {

struct RuleSite {
  const char* file;
  int line;

  void note(bool is_broken) const {
    if (is_broken) std::fprintf(stderr, "broken %s:%d\n", file, line);
  }

  template <typename... Args>
  [[noreturn]] void probed_reject(const Args&... args) const {
    note(true);
    reject(args...);
  }
  template <typename Condition, typename... Args>
  void probed_require(const Condition& holds, const Args&... args) const {
    note(!holds);
    require(holds, args...);
  }
  template <typename Condition, typename... Args>
  void probed_require_extra(const Module& module, const Condition& holds,
                            const Args&... args) const {
    note(!holds);
    require_extra(module, holds, args...);
  }
  template <typename... Message>
  void probed_require_stages(const Module& module, const Inst& inst, Stages allowed,
                             Message... message) const {
    note(overlap(module.stages_of(inst), kAllStages - allowed));
    require_stages(module, inst, allowed, message...);
  }
  void probed_require_capability(const Module& module, const Inst& inst, Capability capability,
                                 const char* what) const {
    note(!module.has(capability));
    require_capability(module, inst, capability, what);
  }
};

}  // namespace spur::val

#define SPUR_RULE_SITE (::spur::val::RuleSite{__FILE__, __LINE__})
#define reject SPUR_RULE_SITE.probed_reject
#define require SPUR_RULE_SITE.probed_require
#define require_extra SPUR_RULE_SITE.probed_require_extra
#define require_stages SPUR_RULE_SITE.probed_require_stages
#define require_capability SPUR_RULE_SITE.probed_require_capability
