#include "sketch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "grammar/grammar.hpp"
#include "spur/text.hpp"

namespace spur::test {
namespace {

using Words = std::vector<std::string>;

// Declared when a sketch first uses one, unless it has its own.
const std::map<std::string, std::string> kCommon = {
    {"%void", "OpTypeVoid"},
    {"%action", "OpTypeFunction %void"},
    {"%bool", "OpTypeBool"},
    {"%uchar", "OpTypeInt 8 0"},
    {"%ushort", "OpTypeInt 16 0"},
    {"%uint", "OpTypeInt 32 0"},
    {"%ulong", "OpTypeInt 64 0"},
    {"%int", "OpTypeInt 32 1"},
    {"%half", "OpTypeFloat 16"},
    {"%float", "OpTypeFloat 32"},
    {"%double", "OpTypeFloat 64"},
    {"%bvec2", "OpTypeVector %bool 2"},
    {"%uvec2", "OpTypeVector %uint 2"},
    {"%uvec3", "OpTypeVector %uint 3"},
    {"%uvec4", "OpTypeVector %uint 4"},
    {"%vec2", "OpTypeVector %float 2"},
    {"%vec3", "OpTypeVector %float 3"},
    {"%vec4", "OpTypeVector %float 4"},
    {"%mat2", "OpTypeMatrix %vec2 2"},
    {"%mat3", "OpTypeMatrix %vec3 3"},
    {"%sampler", "OpTypeSampler"},
    {"%true", "OpConstantTrue %bool"},
    {"%f1", "OpConstant %float 1"},
    {"%v2", "OpConstantNull %vec2"},
    {"%v3", "OpConstantNull %vec3"},
    {"%v4", "OpConstantNull %vec4"},
    {"%spec", "OpSpecConstant %uint 2"},
};

// The modes that a stage cannot do without.
const std::map<std::string, Words> kStageModes = {
    {"Fragment", {"OriginUpperLeft"}},
    {"Geometry", {"Triangles", "OutputPoints"}},
    {"GLCompute", {"LocalSize 1 1 1"}},
    {"TaskEXT", {"LocalSize 1 1 1"}},
    {"MeshEXT", {"LocalSize 1 1 1", "OutputPoints", "OutputVertices 2", "OutputPrimitivesEXT 2"}},
};

enum Section {
  kCapabilities,
  kExtensions,
  kImports,
  kModel,
  kAddressing,
  kEntries,
  kModes,
  kStrings,
  kNames,
  kDecorations,
  kGlobals,
  kLocals,
  kBody,
  kAfterMain,
  kCount
};

Section section_of(const std::string& opcode, bool is_local) {
  static const std::map<std::string, Section> kSections = {
      {"OpCapability", kCapabilities}, {"OpExtension", kExtensions},
      {"OpExtInstImport", kImports},   {"OpMemoryModel", kModel},
      {"OpEntryPoint", kEntries},      {"OpSamplerImageAddressingModeNV", kAddressing},
      {"OpExecutionMode", kModes},     {"OpExecutionModeId", kModes},
      {"OpString", kStrings},          {"OpMemberName", kNames}};
  if (kSections.contains(opcode)) return kSections.at(opcode);
  if (opcode.starts_with("OpSource")) return kStrings;
  if (opcode.find("Decorat") != std::string::npos) return kDecorations;
  if (opcode == "OpVariable" || opcode == "OpUntypedVariableKHR")
    return is_local ? kBody : kGlobals;
  const bool is_global = opcode.starts_with("OpType") || opcode.starts_with("OpConstant") ||
                         opcode.starts_with("OpSpecConstant");
  return is_global ? kGlobals : kBody;
}

Words split(const std::string& text, const char* separators) {
  Words parts;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find_first_of(separators, begin), text.size());
    const size_t first = text.find_first_not_of(' ', begin);
    if (first < end)
      parts.push_back(text.substr(first, text.find_last_not_of(' ', end - 1) + 1 - first));
  }
  return parts;
}

std::string join(std::span<const std::string> words) {
  return fmt::to_string(fmt::join(words, " "));
}

class Completion {
 public:
  Completion(const std::string& sketch, TargetEnv env) : env_(describe(env)) {
    const Words statements = statements_of(sketch);
    for (const std::string& statement : statements) {
      if (const size_t equals = statement.find(" = "); equals != std::string::npos)
        defined_.insert(statement.substr(statement.find('%'), equals - statement.find('%')));
    }
    for (const std::string& statement : statements) add(statement);
  }

  std::string text() && {
    if (!is_bare_) add_main();
    std::string module;
    for (const std::string& section : sections_) module += section;
    return module;
  }

 private:
  void emit(Section section, const std::string& line) { sections_[section] += line + '\n'; }

  void add(const std::string& statement) {
    const Words words = words_of(statement.substr(0, statement.find('[')));
    const std::span<const std::string> rest = std::span(words).subspan(1);
    if (words[0] == "---" || words[0] == "bare") {
      is_after_main_ = true;
      is_bare_ |= words[0] == "bare";
    } else if (words[0] == "enable") {
      for (const std::string& name : rest) enable(name);
    } else if (words[0] == "stage") {
      stage_ = words.at(1);
    } else if (words[0] == "mode") {
      emit(kModes, "OpExecutionMode %main " + join(rest));
    } else {
      const bool is_global = words[0] == "global";
      decorate(add_instruction(is_global ? Words(rest.begin(), rest.end()) : words, is_global),
               statement);
    }
  }

  void enable(const std::string& name) {
    if (name.starts_with("SPV_")) return emit(kExtensions, fmt::format("OpExtension \"{}\"", name));
    emit(kCapabilities, "OpCapability " + name);
    const grammar::Entry* entry = grammar::family(OperandKind::Capability).find(name);
    if (entry && entry->first_minor > env_.spirv_minor && !entry->extensions().empty())
      enable(std::string(grammar::name(entry->extensions()[0])));
  }

  // Returns the result.
  std::string add_instruction(Words words, bool is_global) {
    std::string result;
    if (words[0].starts_with('%')) {
      result = words[0];
      words.erase(words.begin(), words.begin() + 2);
    }
    const bool is_shorthand = words[0] == "var";
    if (is_shorthand) {
      words[0] = "OpVariable";
      words.at(2) = std::exchange(words[1], words[1] + '*' + words.at(2));
    }
    const grammar::Entry* entry = grammar::core().find(words[0]);
    if (result.empty() && entry && entry->has_result) result = fmt::format("%_{}", ++unnamed_);
    for (std::string& word : words) word = resolve(word);

    const bool is_local = words.size() > 2 && words[2] == "Function";
    Section section = is_global        ? kGlobals
                      : is_after_main_ ? kAfterMain
                                       : section_of(words[0], is_local);
    if (is_shorthand && is_local && section == kBody) section = kLocals;
    if (is_shorthand && section == kGlobals &&
        (env_.spirv_minor >= 4 || one_of(words[2], "Input", "Output")))
      interface_ += ' ' + result;
    emit(section, (result.empty() ? "" : result + " = ") + join(words));
    return result;
  }

  void decorate(const std::string& target, const std::string& statement) {
    const size_t first = std::min(statement.find('['), statement.size());
    for (const std::string& decoration : split(statement.substr(first), "[]")) {
      const bool is_member = std::isdigit(decoration[0]) != 0;
      emit(kDecorations,
           fmt::format("Op{}Decorate {} {}", is_member ? "Member" : "", target, decoration));
    }
  }

  // The id that `word` stands for, declared if need be.
  std::string resolve(const std::string& word) {
    if (word.find('%') == std::string::npos) return word;
    if (word.ends_with('?')) {
      const std::string type = resolve(word.substr(0, word.size() - 1));
      return declare(type + "_undef", "OpUndef " + type);
    }
    if (const size_t star = word.find('*'); star != std::string::npos) {
      const std::string pointee = resolve(word.substr(star + 1));
      const std::string storage = word.substr(0, star);
      return declare(fmt::format("%{}_{}", storage, pointee.substr(1)),
                     fmt::format("OpTypePointer {} {}", storage, pointee));
    }
    if (word.size() > 2 && word.starts_with("%u") && std::isdigit(word[2]) != 0)
      return declare(word, "OpConstant %uint " + word.substr(2));
    return kCommon.contains(word) ? declare(word, kCommon.at(word)) : word;
  }

  std::string declare(const std::string& id, const std::string& instruction) {
    if (defined_.insert(id).second) add_instruction(words_of(id + " = " + instruction), true);
    return id;
  }

  void add_main() {
    const bool is_kernel = env_.api == ClientApi::OpenCl || stage_ == "Kernel";
    enable(is_kernel ? "Kernel" : "Shader");
    if (is_kernel) enable("Addresses");
    if (sections_[kModel].empty())
      emit(kModel, is_kernel ? "OpMemoryModel Physical32 OpenCL" : "OpMemoryModel Logical GLSL450");
    if (sections_[kEntries].empty() || !stage_.empty()) {
      if (stage_.empty()) stage_ = is_kernel ? "Kernel" : "GLCompute";
      emit(kEntries, fmt::format("OpEntryPoint {} %main \"main\"{}", stage_, interface_));
      for (const std::string& mode :
           kStageModes.contains(stage_) ? kStageModes.at(stage_) : Words())
        add("mode " + mode);
    }
    resolve("%action");
    emit(kGlobals, "%main = OpFunction %void None %action\n%entry = OpLabel");
    emit(kBody, "OpReturn\nOpFunctionEnd");
  }

  const TargetEnvInfo& env_;
  std::array<std::string, kCount> sections_;
  std::set<std::string> defined_;
  std::string stage_;
  std::string interface_;
  int unnamed_ = 0;
  bool is_after_main_ = false;
  bool is_bare_ = false;
};

}  // namespace

Words statements_of(const std::string& text) { return split(text, ";\n"); }
Words words_of(const std::string& statement) { return split(statement, " "); }

std::string to_assembly(const std::string& sketch, TargetEnv env) {
  return Completion(sketch, env).text();
}

std::vector<uint32_t> complete(const std::string& sketch, TargetEnv env) {
  const Result<std::vector<uint32_t>> words = assemble(to_assembly(sketch, env), {.env = env});
  if (!words) throw std::runtime_error(words.error().message);
  return *words;
}

std::string verdict(const std::string& sketch, TargetEnv env, const ValidateOptions& options) {
  const std::vector<ValidationError> errors = validate(complete(sketch, env), env, options);
  return errors.empty() ? "valid" : errors[0].message;
}

}  // namespace spur::test
