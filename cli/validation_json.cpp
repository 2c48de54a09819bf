#include "validation_json.hpp"

#include <fmt/core.h>

#include <cctype>
#include <nlohmann/json.hpp>

#include "spur/version.hpp"

namespace spur::cli {
namespace {

using Json = nlohmann::ordered_json;

const char* name_of(RuleCategory category) {
  switch (category) {
    case RuleCategory::Encoding: return "encoding";
    case RuleCategory::Version: return "version";
    case RuleCategory::Layout: return "layout";
    case RuleCategory::Id: return "id";
    case RuleCategory::Capability: return "capability";
    case RuleCategory::ControlFlow: return "control-flow";
    case RuleCategory::Resources: return "resources";
    case RuleCategory::Data: break;
  }
  return "data";
}

// A module's strings need not be UTF-8.
std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json plain_error(const FileError& located) {
  const ValidationError& error = located.error;
  Json json = {{"message", error.message}, {"category", name_of(error.category)}};
  if (!error.vuid.empty()) json["vuid"] = error.vuid;
  if (located.line != 0) json["line"] = located.line;
  if (error.word_offset != 0) json["word"] = error.word_offset;
  if (error.instruction_index)
    json["instruction"] = {{"index", *error.instruction_index}, {"text", error.instruction}};
  if (!error.function.empty()) json["function"] = error.function;
  if (const std::optional<SourceLocation>& source = error.source)
    json["source"] = {{"file", source->file},
                      {"line", source->line},
                      {"column", source->column},
                      {"text", source->text}};
  return json;
}

Json artifact(std::string_view path) {
  std::string uri;
  for (const unsigned char c : path) {
    const bool is_plain =
        std::isalnum(c) || std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return {{"artifactLocation", {{"uri", uri}}}};
}

Json sarif_result(const std::string& file, const FileError& located) {
  const ValidationError& error = located.error;
  Json place = artifact(file);
  if (located.line != 0) {
    place["region"]["startLine"] = located.line;
  } else {
    place["region"]["byteOffset"] = error.word_offset * sizeof(uint32_t);
  }
  if (!error.instruction.empty()) place["region"]["snippet"]["text"] = error.instruction;
  Json location = {{"physicalLocation", place}};
  if (!error.function.empty())
    location["logicalLocations"].push_back({{"name", error.function}, {"kind", "function"}});

  Json result = {{"ruleId", error.vuid.empty() ? name_of(error.category) : error.vuid},
                 {"level", "error"},
                 {"message", {{"text", error.message}}},
                 {"locations", Json::array({location})}};
  if (error.source && error.source->line != 0) {
    Json source = artifact(error.source->file);
    source["region"]["startLine"] = error.source->line;
    result["relatedLocations"].push_back({{"physicalLocation", source}});
  }
  return result;
}

}  // namespace

std::string to_json(std::span<const Verdict> verdicts) {
  Json files = Json::array();
  for (const Verdict& verdict : verdicts) {
    Json errors = Json::array();
    for (const FileError& error : verdict.errors) errors.push_back(plain_error(error));
    files.push_back({{"file", verdict.file}, {"valid", errors.empty()}, {"errors", errors}});
  }
  return dump(files);
}

std::string to_sarif(std::span<const Verdict> verdicts) {
  Json run = {{"tool", {{"driver", {{"name", "spur"}, {"version", version()}}}}},
              {"results", Json::array()}};
  for (const Verdict& verdict : verdicts) {
    for (const FileError& error : verdict.errors)
      run["results"].push_back(sarif_result(verdict.file, error));
  }
  return dump({{"version", "2.1.0"}, {"runs", Json::array({run})}});
}

}  // namespace spur::cli
