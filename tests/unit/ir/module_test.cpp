#include <rapidcheck.h>

#include "analysis/cfg.hpp"
#include "fixture.hpp"
#include "ir/builder.hpp"
#include "ir/side_table.hpp"
#include "ir/writer.hpp"

namespace spur::test {
namespace {

using namespace ir;

std::string load_error(const std::string& text) {
  const Result<bool> loaded = catch_failures([&] { return Loaded(text).module.edited; });
  return loaded ? "" : loaded.error().message;
}

TEST(Module, LoadThenWriteGivesTheSameWords) {
  const bool holds = rc::check([] {
    std::string text = R"(
      OpCapability Shader
      %glsl = OpExtInstImport "GLSL.std.450"
      OpMemoryModel Logical GLSL450
      %file = OpString "a.frag"
      OpName %v0 "first"
      OpDecorate %v0 RelaxedPrecision
      %float = OpTypeFloat 32
      %twin = OpTypeStruct %float
      %other_twin = OpTypeStruct %float
      %signature = OpTypeFunction %float %float
      %function = OpFunction %float None %signature
      %v0 = OpFunctionParameter %float
      %entry = OpLabel)";
    int last = 0;
    for (const uint8_t choice : *rc::gen::arbitrary<std::vector<uint8_t>>()) {
      const int input = choice % (last + 1);
      switch (choice % 5) {
        case 0: text += fmt::format("\nOpLine %file {} 0", choice % 2); break;
        case 1: text += "\nOpNoLine"; break;
        case 2:
          text += fmt::format("\n%v{} = OpExtInst %float %glsl Sin %v{}", ++last, input);
          break;
        case 3: text += fmt::format("\n%v{} = OpFAdd %float %v{} %v0", ++last, input); break;
        default: text += fmt::format("\nOpBranch %b{0}\n%b{0} = OpLabel", text.size());
      }
    }
    text += "\nOpReturnValue %v0\nOpFunctionEnd";
    Loaded loaded(text);
    RC_ASSERT(write(loaded.module) == words_of(text));
  });
  EXPECT_TRUE(holds);
}

TEST(Module, UseListsFollowEdits) {
  Loaded loaded(
      with_blocks("%1 = OpLabel %2 = OpIAdd %uint %x %x %3 = OpIMul %uint %2 %2 OpReturn"));
  const Inst parameter = *loaded.function().parameters();
  EXPECT_FALSE(loaded[2].has_one_use());
  loaded[3].set_operand(0, parameter);
  EXPECT_TRUE(loaded[2].has_one_use());
  loaded[2].replace_with(parameter);
  EXPECT_EQ(loaded[3].operand(1), parameter);
  loaded[3].erase();
  EXPECT_FALSE(parameter.is_used());
  EXPECT_EQ(loaded.fault(), "");
}

TEST(Module, OperandsGrowWithoutDisturbingNeighbours) {
  Loaded loaded(
      with_blocks("%1 = OpLabel %2 = OpCompositeConstruct %uint %x %3 = OpCompositeConstruct %uint "
                  "%x OpReturn"));
  for (int i = 0; i < 100; ++i) {
    loaded[2].append_operand(literal(7));
    loaded[3].append_operand(loaded[2]);
  }
  EXPECT_EQ(loaded[2].raw_operand(100), literal(7));
  EXPECT_EQ(loaded[3].operand(100), loaded[2]);
  EXPECT_EQ(loaded.fault(), "");
}

TEST(Module, AnnotationsDieWithTheirTarget) {
  Loaded loaded(with_blocks("%1 = OpLabel %2 = OpIAdd %uint %x %x OpReturn"));
  loaded.module.decorate(loaded[2], Decoration::NonUniform);
  EXPECT_TRUE(loaded[2].has(Trait::NonUniform));
  loaded[2].erase();
  EXPECT_FALSE(loaded.module.section(Section::Decorations) != End{});
}

TEST(Module, InterningPassesOverDecoratedGlobals) {
  Loaded loaded(R"(OpDecorate %2 ArrayStride 4
    %1 = OpTypeInt 32 0
    %2 = OpTypePointer Workgroup %1
    %3 = OpConstant %1 5)");
  EXPECT_EQ(loaded.module.uint_constant(5), loaded[3]);
  EXPECT_NE(loaded.module.pointer_type(StorageClass::Workgroup, Type(loaded[1])), loaded[2]);
}

TEST(Module, NarrowSignedConstantsFillTheirWord) {
  Module module;
  const Constant minus_one = module.constant(module.int_type(16, true), 0xFFFF);
  EXPECT_EQ(minus_one.word(0), 0xFFFFFFFF);
  EXPECT_EQ(minus_one.bits(), 0xFFFFU);
  EXPECT_FALSE(index_value(minus_one));
}

TEST(Module, ReusedSideTablesStartEmpty) {
  Loaded loaded("%1 = OpTypeBool");
  SideTable<uint32_t>(loaded.module).set(loaded[1], 5);
  EXPECT_EQ(SideTable<uint32_t>(loaded.module)[loaded[1]], 0U);
}

TEST(Module, SideTablesStartEmptyWhenTheirEpochWrapsAround) {
  Loaded loaded("%1 = OpTypeBool");
  SideTable<uint32_t>(loaded.module).set(loaded[1], 5);
  const Inst key = loaded[1];
  for (uint32_t i = 0; i <= UINT16_MAX + 1; ++i)
    ASSERT_EQ(SideTable<uint32_t>(loaded.module)[key], 0U);
}

TEST(Module, ANullCursorReadsAsNothingAndRefusesEdits) {
  const Inst null;
  EXPECT_TRUE(null.is(Op::Nop));
  EXPECT_FALSE(null.type().element(0).next());
  EXPECT_THROW(null.operand(0), Failure);
  EXPECT_THROW(null.set_location(1), Failure);
  EXPECT_THROW(null.at(kLastSection), Failure);
}

// The first keys are hashed, and later ones move them all into cells.
TEST(Module, SideTablesOfALargeModuleKeepEveryKey) {
  constexpr uint32_t kConstants = 8000;
  std::string text = "%1 = OpTypeInt 32 0\n";
  for (uint32_t i = 0; i < kConstants; ++i) text += fmt::format("%c{0} = OpConstant %1 {0}\n", i);
  Loaded loaded(text);
  const Handle last = loaded.module.loaded_end - kHandleStep;
  for (const uint32_t keys : {20U, 10U, kConstants, 30U}) {
    SideTable<uint32_t> table(loaded.module);
    for (uint32_t i = 0; i < keys; ++i) table.set(loaded.module.at(last - handle_at(i)), keys + i);
    for (uint32_t i = 0; i < kConstants; ++i)
      ASSERT_EQ(table[loaded.module.at(last - handle_at(i))], i < keys ? keys + i : 0)
          << keys << " keys";
  }
}

TEST(Writer, RenumbersOnlyWhenTheBoundIsTooLarge) {
  Loaded loaded("%4194302 = OpTypeBool");
  EXPECT_EQ(write(loaded.module)[3], 4194303U);
  loaded.module.bool_constant(true);
  loaded.module.edited = true;
  EXPECT_EQ(write(loaded.module)[3], 3U);
  EXPECT_THROW(write(loaded.module, 2), Failure);
}

TEST(Loader, RefusesWhatWouldBreakTheIr) {
  EXPECT_EQ(load_error(with_blocks("%1 = OpLabel OpBranch %99")),
            "OpBranch uses id 99, which is not defined");
  EXPECT_EQ(load_error(with_blocks("%1 = OpLabel OpBranch %1")),
            "OpBranch targets a function's first block");
  EXPECT_EQ(load_error(with_blocks("%1 = OpLabel %2 = OpUndef %uint OpBranch %2")),
            "OpBranch needs a label, and id 2 is not one");
  EXPECT_EQ(load_error(with_blocks("%1 = OpLabel")),
            "OpFunctionEnd stands inside a block, which must first end with a terminator");
  EXPECT_EQ(load_error(with_blocks("%1 = OpLabel %2 = OpIAdd %uint %x %1 OpReturn")),
            "OpIAdd needs a value, and id 1 is a label");
  EXPECT_EQ(load_error("%1 = OpTypeBool %2 = OpTypeVector %1 2 %3 = OpConstantComposite %2"),
            "OpConstantComposite has 0 constituents, which does not fit its type");
  EXPECT_EQ(load_error("%1 = OpTypeStruct %1"),
            "OpTypeStruct needs a type that is declared before it");
}

TEST(Module, ACopyIsEditedOnItsOwn) {
  Loaded original(with_blocks("%1 = OpLabel\n%2 = OpIAdd %uint %x %x\nOpReturn"));
  const std::vector<uint32_t> before = write(original.module, UINT32_MAX);
  const Cfg& original_graph = Cfg::of(original.function());
  Module copy;
  copy.assign(original.module);
  EXPECT_EQ(write(copy, UINT32_MAX), before);

  copy.at(original[2].handle()).erase();
  copy.edited = true;
  EXPECT_EQ(write(copy, UINT32_MAX).size(), before.size() - 5);
  EXPECT_EQ(write(original.module, UINT32_MAX), before);
  EXPECT_NE(&Cfg::of(*copy.functions()), &original_graph);
}

TEST(Module, EachFunctionKeepsItsGraph) {
  Loaded loaded(with_blocks("%1 = OpLabel\nOpBranch %2\n%2 = OpLabel\nOpReturn"));
  const Cfg& graph = Cfg::of(loaded.function());
  const Function other = loaded.module.add_function(loaded.function().signature());
  Builder::at_end(other.add_block_after({})).make(Op::Return, {}, {});
  EXPECT_EQ(Cfg::of(other).size(), 1U);
  EXPECT_EQ(graph.size(), 2U);
  EXPECT_EQ(graph.immediate_dominator(loaded.block(2)), loaded.block(1));
}

}  // namespace
}  // namespace spur::test
