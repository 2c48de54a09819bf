// What a PassToken holds: in essence, a flag of spur::Pipeline.
#pragma once

#include <optional>

#include "spirv-tools/optimizer.hpp"

namespace spvtools {

using Token = Optimizer::PassToken;

struct Optimizer::PassToken::Impl {
  // The caller's sets, through which two stages' passes talk.
  struct LiveSets {
    std::unordered_set<uint32_t>* locations;
    std::unordered_set<uint32_t>* built_ins;
    bool is_analysis;  // Whether the pass fills them, rather than reads them.
  };

  std::string flag;
  bool preserve_interface = false;
  std::optional<LiveSets> live = {};
  // Why the pass cannot run. A factory has no way to fail, so Run() says it.
  std::string refusal = {};
};

inline Token token(Token::Impl pass) { return std::make_unique<Token::Impl>(std::move(pass)); }
inline Token token(std::string_view flag) { return token(Token::Impl{std::string(flag)}); }

}  // namespace spvtools
