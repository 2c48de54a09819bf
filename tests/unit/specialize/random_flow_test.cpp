// Random structured control flow on specialization constants: each variant must be valid, and do
// what the module does with those values.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "specialize/steps.hpp"
#include "spur/check.hpp"
#include "spur/text.hpp"

namespace spur {
namespace {

using specializing::value_of;

constexpr char kPrologue[] = R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %data
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %p0 SpecId 0
OpDecorate %p1 SpecId 1
OpDecorate %p2 SpecId 2
OpDecorate %n SpecId 3
OpDecorate %Row ArrayStride 4
OpMemberDecorate %Data 0 Offset 0
OpDecorate %Data Block
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%c0 = OpConstant %int 0
%c1 = OpConstant %int 1
%c2 = OpConstant %int 2
%c3 = OpConstant %int 3
%p0 = OpSpecConstantTrue %bool
%p1 = OpSpecConstantFalse %bool
%p2 = OpSpecConstantFalse %bool
%n = OpSpecConstant %int 1
%Row = OpTypeRuntimeArray %int
%Data = OpTypeStruct %Row
%data_pointer = OpTypePointer StorageBuffer %Data
%cell_pointer = OpTypePointer StorageBuffer %int
%local_pointer = OpTypePointer Function %int
%data = OpVariable %data_pointer StorageBuffer
%main = OpFunction %void None %signature
%entry = OpLabel
%v0 = OpVariable %local_pointer Function %c1
%v1 = OpVariable %local_pointer Function %n
%v2 = OpVariable %local_pointer Function %c0
)";

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  std::string module() {
    if (statements({}, 4)) finish();
    return text_ + "OpFunctionEnd\n";
  }

 private:
  // Where a branch may go without a merge instruction of its own.
  struct Exits {
    std::string selection, switch_merge, loop_merge, continue_target;
  };

  uint32_t below(uint32_t count) { return random_() % count; }
  std::string fresh() { return fmt::format("%t{}", next_id_++); }
  template <typename... Args>
  void line(fmt::format_string<const Args&...> format, const Args&... args) {
    text_ += fmt::format(format, args...) + '\n';
  }
  std::string define(const std::string& instruction) {
    std::string id = fresh();
    line("{} = {}", id, instruction);
    return id;
  }
  void label(const std::string& id) { line("{} = OpLabel", id); }
  std::string cell(const std::string& index) {
    return define("OpAccessChain %cell_pointer %data %c0 " + index);
  }

  std::string number() {
    switch (below(6)) {
      case 0: return "%n";
      case 1: return fmt::format("%c{}", below(4));
      case 2: return define("OpLoad %int " + cell(fmt::format("%c{}", below(4))));
      case 3: return define(fmt::format("OpSelect %int %p{} %n %c{}", below(3), below(4)));
      default: return define(fmt::format("OpLoad %int %v{}", below(3)));
    }
  }

  std::string condition() {
    if (below(2) == 0) return fmt::format("%p{}", below(3));
    const std::string test = define(fmt::format("OpSLessThan %bool {} %c2", number()));
    if (below(2) == 0) return test;
    return define(
        fmt::format("OpLogical{} %bool %p{} {}", below(2) == 0 ? "And" : "Or", below(3), test));
  }

  void branch(const std::string& test, std::string first, std::string second) {
    if (below(2) == 0) std::swap(first, second);
    line("OpBranchConditional {} {} {}", test, first, second);
  }

  void finish() {
    for (int i = 0; i < 3; ++i) {
      const std::string value = define(fmt::format("OpLoad %int %v{}", i));
      line("OpStore {} {}", cell(fmt::format("%c{}", i)), value);
    }
    line("OpReturn");
  }

  void arm(const std::string& start, const Exits& exits, int depth, const std::string& end) {
    label(start);
    if (statements(exits, depth - 1)) line("OpBranch {}", end);
  }

  void selection(Exits exits, int depth) {
    const std::string test = condition(), first = fresh(), merge = exits.selection = fresh();
    const std::string second = below(2) == 0 ? merge : fresh();
    line("OpSelectionMerge {} None", merge);
    branch(test, first, second);
    arm(first, exits, depth, merge);
    if (second != merge) arm(second, exits, depth, merge);
    label(merge);
  }

  void cases(Exits exits, int depth) {
    const std::string selector = number(), zero = fresh(), one = fresh(), other = fresh();
    const std::string merge = exits.switch_merge = fresh();
    exits.selection.clear();
    line("OpSelectionMerge {} None", merge);
    line("OpSwitch {} {} 0 {} 1 {} 3 {}", selector, other, zero, one, merge);
    arm(other, exits, depth, merge);
    arm(zero, exits, depth, below(2) == 0 ? one : merge);
    arm(one, exits, depth, merge);
    label(merge);
  }

  void loop(int depth) {
    const std::string before = fresh(), header = fresh(), body = fresh(), count = fresh(),
                      next = fresh();
    const Exits exits{.loop_merge = fresh(), .continue_target = fresh()};
    line("OpBranch {0}\n{0} = OpLabel\nOpBranch {1}\n{1} = OpLabel", before, header);
    line("{} = OpPhi %int %c0 {} {} {}", count, before, next, exits.continue_target);
    const std::string test = condition();
    line("OpLoopMerge {} {} None", exits.loop_merge, exits.continue_target);
    below(2) == 0 ? branch(test, body, exits.loop_merge) : line("OpBranch {}", body);
    arm(body, exits, depth, exits.continue_target);
    label(exits.continue_target);
    line("{} = OpIAdd %int {} %c1", next, count);
    line("OpBranchConditional {} {} {}", define("OpSLessThan %bool " + next + " %n"), header,
         exits.loop_merge);
    label(exits.loop_merge);
  }

  // False if they end in a branch.
  bool statements(const Exits& exits, int depth) {
    for (uint32_t count = 1 + below(3); count > 0; --count) {
      const std::string targets[] = {exits.selection, exits.switch_merge, exits.loop_merge,
                                     exits.continue_target};
      const std::string exit = targets[below(4)];
      const uint32_t kind = below(depth > 0 ? 12 : 5);
      if (kind >= 5) {
        kind < 9 ? selection(exits, depth) : kind < 10 ? cases(exits, depth) : loop(depth);
      } else if (kind == 0 && (!exit.empty() || below(4) == 0)) {
        exit.empty() ? finish() : line("OpBranch {}", exit);
        return false;
      } else if (kind == 1 && !exit.empty()) {
        const std::string rest = fresh();
        branch(condition(), exit, rest);
        label(rest);
      } else {
        const std::string left = number();
        const std::string value =
            below(2) == 0 ? left : define(fmt::format("OpISub %int {} {}", left, number()));
        line("OpStore %v{} {}", below(3), value);
      }
    }
    return true;
  }

  std::mt19937 random_;
  std::string text_ = kPrologue;
  uint32_t next_id_ = 0;
};

TEST(RandomFlow, EveryVariantIsValidAndTheSame) {
  for (uint32_t seed = 0; seed < 90; ++seed) {
    const std::string text = Generator(seed).module();
    const std::vector<uint32_t> module = value_of(assemble(text));
    Pipeline passes;
    specializing::append(passes, std::array{"--ssa-rewrite", "-Os", "--null"}[seed % 3]);
    const Result<Specializer> specializer = Specializer::prepare(module, passes);
    ASSERT_TRUE(specializer) << "seed " << seed << ": " << specializer.error().message;
    for (uint32_t bits = 0; bits < 8; ++bits) {
      std::vector<SpecSetting> settings = {
          {"3", std::to_string(static_cast<int>((seed + bits) % 5) - 1)}};
      for (uint32_t id = 0; id < 3; ++id)
        settings.push_back({std::to_string(id), std::to_string(bits >> id & 1)});
      if (bits % 3 == 0) settings.erase(settings.begin() + seed % 4);
      const Result<CheckReport> report = check(
          specializing::fix_constants(module, settings), value_of(specializer->variant(settings)),
          {.max_steps = 10'000, .varies_specialization = false});
      ASSERT_TRUE(report) << "seed " << seed << ", " << bits << ": " << report.error().message;
      ASSERT_EQ(report->verdict, CheckReport::Verdict::Same)
          << "seed " << seed << ", " << bits << report->reason;
    }
  }
}

}  // namespace
}  // namespace spur
