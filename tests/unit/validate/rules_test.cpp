// Runs the files of tests/rules.
#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <set>

#include "rule_file.hpp"
#include "sketch.hpp"
#include "spur/text.hpp"

namespace spur::test {
namespace {

std::set<std::string> rule_files() {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(SPUR_RULES_FOLDER)) {
    if (entry.path().extension() == ".rules") names.insert(entry.path().stem().string());
  }
  return names;
}

// The cases cover more of the grammar than any other test, so they seed the fuzzer.
void offer_as_seed(const std::string& name, const RuleCase& rule, const std::string& text) {
  const char* folder = std::getenv("SPUR_SEED_FOLDER");  // NOLINT(concurrency-mt-unsafe)
  if (folder == nullptr) return;
  std::ofstream(fmt::format("{}/{}-{}.spvasm", folder, name, rule.line))
      << "; ENV: " << describe(rule.env).name << "\n; Expected: " << rule.expected << '\n'
      << text;
}

// Empty if the outcome is the one expected.
std::string surprise(const RuleCase& rule, const std::string& text) {
  const Result<std::vector<uint32_t>> words = assemble(text, {.env = rule.env});
  if (!words) return "it does not assemble: " + words.error().message;
  const std::vector<ValidationError> errors = validate(*words, rule.env, rule.options);
  if (errors.empty()) return rule.expected == "valid" ? "" : "it is valid";

  constexpr std::string_view kExtra = "extra: ";
  const ValidationError& error = errors.back();
  const bool is_extra = rule.expected.starts_with(kExtra);
  const std::string wanted = rule.expected.substr(is_extra ? kExtra.size() : 0);
  if (wanted != "valid" && error.is_extra == is_extra &&
      error.message.find(wanted) != std::string::npos)
    return "";
  return fmt::format("{}{}", error.is_extra ? kExtra : "", error.message);
}

class Rules : public testing::TestWithParam<std::string> {};

TEST_P(Rules, EachCaseHasItsVerdict) {
  const std::string path = fmt::format("{}/{}.rules", SPUR_RULES_FOLDER, GetParam());
  const std::vector<RuleCase> cases = read_rule_file(path);
  ASSERT_FALSE(cases.empty());
  for (const RuleCase& rule : cases) {
    const std::string text = to_assembly(rule.sketch, rule.env);
    offer_as_seed(GetParam(), rule, text);
    if (const std::string outcome = surprise(rule, text); !outcome.empty())
      ADD_FAILURE_AT(path.c_str(), rule.line)
          << "expected '" << rule.expected << "', but: " << outcome;
  }
}

INSTANTIATE_TEST_SUITE_P(, Rules, testing::ValuesIn(rule_files()),
                         [](const auto& row) { return row.param; });

}  // namespace
}  // namespace spur::test
