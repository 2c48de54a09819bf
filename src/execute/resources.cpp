#include "execute/resources.hpp"

#include <fmt/core.h>

#include "grammar/grammar.hpp"

namespace spur::execute {
namespace {

using ResourceKind = Resource::Kind;

std::string whole_of(const Resource& resource) {
  const auto [kind, first, second, index] = resource;
  switch (kind) {
    case ResourceKind::Descriptor:
    case ResourceKind::Texels:
      return fmt::format("set {}, binding {}{}", first, second,
                         index != 0 ? fmt::format(", element {}", index) : "");
    case ResourceKind::PushConstants: return "push constants";
    case ResourceKind::Physical: return "device memory";
    case ResourceKind::Parameter: return fmt::format("parameter {}", first);
    case ResourceKind::Argument: return fmt::format("memory of parameter {}", first);
    case ResourceKind::Pipe:
    case ResourceKind::PipeCounts:
      return fmt::format("pipe {} {}", second != 0 ? "storage" : "of parameter", first);
    case ResourceKind::Other:
      return fmt::format("{} memory{}", grammar::name(OperandKind::StorageClass, first),
                         index != 0 ? fmt::format(", number {}", index) : "");
    case ResourceKind::Input: return fmt::format("input location {}", first);
    case ResourceKind::Output: return fmt::format("output location {}", first);
    case ResourceKind::BuiltInInput:
    case ResourceKind::BuiltInOutput:
      return std::string(grammar::name(OperandKind::BuiltIn, first));
    case ResourceKind::Answer: return "the driver's answers";
    case ResourceKind::Events: return "events";
    case ResourceKind::Result: break;
  }
  return "the result";
}

std::string part_of(const Resource& resource, uint64_t offset) {
  const uint64_t event = offset / kEventBytes;
  switch (resource.kind) {
    case ResourceKind::Texels: {
      const uint64_t texel = offset / kTexelBytes;
      return fmt::format("texel ({}, {}, {}), component {}", texel & 0xFFF, texel >> 12 & 0xFFF,
                         texel >> 24 & 0xFF, offset % kTexelBytes / kCellBytes);
    }
    case ResourceKind::Input:
    case ResourceKind::Output:
    case ResourceKind::BuiltInInput:
    case ResourceKind::BuiltInOutput: {
      const uint64_t vertex = offset % kEventBytes / kVertexBytes;
      return fmt::format("{}{}component {}, invocation {}",
                         event != 0 ? fmt::format("emitted at event {}, ", event) : "",
                         vertex != 0 ? fmt::format("vertex {}, ", vertex) : "",
                         offset % kVertexBytes / kCellBytes, resource.index);
    }
    case ResourceKind::Answer:
    case ResourceKind::Events:
      if (event == 0) return fmt::format("number of them, invocation {}", resource.index);
      return fmt::format("event {}, value {}, invocation {}", event,
                         offset % kEventBytes / kCellBytes, resource.index);
    case ResourceKind::PipeCounts: return offset == 0 ? "packets read" : "packets written";
    default: return fmt::format("byte {}", offset);
  }
}

}  // namespace

ResourceId Resources::id_of(const Resource& resource, std::string_view name) {
  const auto [place, is_new] = ids_.try_emplace(resource, size());
  if (is_new) {
    resources_.push_back(resource);
    names_.emplace_back(name);
  }
  return place->second;
}

std::string Resources::describe(Spot spot) const {
  const Resource& resource = resources_[spot.resource];
  const std::string& name = names_[spot.resource];
  const std::string whole = whole_of(resource);
  return fmt::format("{}, {}", name.empty() ? whole : fmt::format("'{}' ({})", name, whole),
                     part_of(resource, spot.offset));
}

}  // namespace spur::execute
