// What clients of Link() rely on.
#include "spirv-tools/linker.hpp"

#include "compat_fixture.hpp"

namespace {

using namespace spvtools;

class LinkerInterface : public CompatTest {
 protected:
  LinkerInterface() { context.SetMessageConsumer(recorder()); }

  Words variable(const std::string& linkage) {
    return assemble(R"(OpCapability Linkage
      OpMemoryModel Logical GLSL450
      OpDecorate %v LinkageAttributes "shared" )" +
                    linkage + R"(
      %int = OpTypeInt 32 0
      %pointer = OpTypePointer Private %int
      %v = OpVariable %pointer Private)");
  }

  Context context{SPV_ENV_UNIVERSAL_1_3};
  LinkerOptions options;
  Words linked;
};

TEST_F(LinkerInterface, LinksALibrarySilently) {
  options.SetCreateLibrary(true);
  ASSERT_EQ(Link(context, {variable("Import"), variable("Export")}, &linked, options), SPV_SUCCESS);
  EXPECT_EQ(linked.size(), variable("Export").size());
  EXPECT_TRUE(contains(text_of(linked), "\"shared\" Export"));
  EXPECT_TRUE(messages.empty());
}

TEST_F(LinkerInterface, AnErrorHasASourceAndNamesTheSymbolAndTheFile) {
  const Words module = variable("Import");
  const uint32_t* const words = module.data();
  const size_t size = module.size();
  options.SetInFiles({"a.spv"});
  EXPECT_EQ(Link(context, &words, &size, 1, &linked, options), SPV_ERROR_INVALID_BINARY);
  EXPECT_EQ(messages.at(0).text, "unresolved symbol 'shared', imported by a.spv");
  options.SetAllowPartialLinkage(true);
  EXPECT_EQ(Link(context, &words, &size, 1, &linked, options), SPV_SUCCESS);
}

}  // namespace
