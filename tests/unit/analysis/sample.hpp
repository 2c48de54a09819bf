// One function of a shader, from assembly text, whose values are found by their names.
#pragma once

#include <fmt/core.h>

#include <regex>
#include <stdexcept>

#include "analysis/loop.hpp"
#include "ir/loader.hpp"
#include "spur/text.hpp"

namespace spur::ir {

class Sample {
 public:
  // `body` continues the block %entry.
  explicit Sample(const std::string& body) {
    const std::string code = kDeclarations + body + "\nOpFunctionEnd\n";
    const Result<std::vector<uint32_t>> words =
        assemble(kHead + names_for(code) + kDecorations + code);
    if (!words) throw std::runtime_error(words.error().message);
    load(binary::View(*words), module_);
  }

  Inst operator[](std::string_view name) {
    for (const Inst annotation : module_.section(Section::Names)) {
      if (annotation.string(0) == name) return module_.target_of(annotation);
    }
    throw std::runtime_error(fmt::format("nothing is named {}", name));
  }
  Block block(std::string_view name) { return Block((*this)[name]); }
  const Cfg& cfg() { return Cfg::of(Function((*this)["main"])); }
  Loop loop(std::string_view header) { return Loop::at(block(header), cfg()).value(); }

 private:
  static std::string names_for(const std::string& code) {
    const std::regex definition(R"(%(\w+) =)");
    std::string names;
    for (std::sregex_iterator it(code.begin(), code.end(), definition), end; it != end; ++it)
      names += fmt::format("OpName %{0} \"{0}\"\n", it->str(1));
    return names;
  }

  static constexpr const char* kHead = R"(
    OpCapability Shader
    OpCapability Int8
    OpMemoryModel Logical GLSL450
  )";
  static constexpr const char* kDecorations = "OpDecorate %Buffer Block\n";
  static constexpr const char* kDeclarations = R"(
    %void = OpTypeVoid
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %char = OpTypeInt 8 1
    %char_1 = OpConstant %char 1
    %char_100 = OpConstant %char 100
    %char_127 = OpConstant %char 127
    %c0 = OpConstant %int 0
    %c1 = OpConstant %int 1
    %c2 = OpConstant %int 2
    %c3 = OpConstant %int 3
    %c10 = OpConstant %int 10
    %c64 = OpConstant %int 64
    %Row = OpTypeArray %int %c64
    %Grid = OpTypeArray %Row %c64
    %Buffer = OpTypeStruct %Row
    %Buffers = OpTypeArray %Buffer %c2
    %ptr = OpTypePointer Private %int
    %row_ptr = OpTypePointer Private %Row
    %grid_ptr = OpTypePointer Private %Grid
    %stored_ptr = OpTypePointer StorageBuffer %int
    %buffers_ptr = OpTypePointer StorageBuffer %Buffers
    %pushed_ptr = OpTypePointer PushConstant %int
    %a = OpVariable %row_ptr Private
    %b = OpVariable %row_ptr Private
    %grid = OpVariable %grid_ptr Private
    %buffers = OpVariable %buffers_ptr StorageBuffer
    %pushed = OpVariable %pushed_ptr PushConstant
    %signature = OpTypeFunction %void %int %bool
    %main = OpFunction %void None %signature
    %n = OpFunctionParameter %int
    %flag = OpFunctionParameter %bool
    %entry = OpLabel
  )";

  Module module_;
};

// A loop with the counter %i, whose blocks are %i_header, %i_body, %i_latch and %i_merge.
struct CountedLoop {
  std::string text() const {
    return fmt::format(R"(
      OpBranch %{0}_before
      %{0}_before = OpLabel
      OpBranch %{0}_header
      %{0}_header = OpLabel
      %{0} = OpPhi %{5} {2} %{0}_before %{0}_next %{0}_latch
      %{0}_stays = {3} %bool %{0} {4}
      OpLoopMerge %{0}_merge %{0}_latch None
      OpBranchConditional %{0}_stays %{0}_body %{0}_merge
      %{0}_body = OpLabel
      {1}
      OpBranch %{0}_latch
      %{0}_latch = OpLabel
      %{0}_next = OpIAdd %{5} %{0} {6}
      OpBranch %{0}_header
      %{0}_merge = OpLabel
    )",
                       counter, body, start, compare, bound, type, step);
  }
  std::string function() const { return text() + "OpReturn"; }

  std::string counter = "i";
  std::string body = {};
  std::string type = "int";
  std::string start = "%c0";
  std::string compare = "OpSLessThan";
  std::string bound = "%c10";
  std::string step = "%c1";
};

}  // namespace spur::ir
