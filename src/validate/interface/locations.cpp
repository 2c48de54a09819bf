// Under Vulkan, every input and output that is not a built-in has locations and components of its
// own. They are compared as ranges, so an array's length costs nothing.
#include <algorithm>
#include <map>
#include <tuple>

#include "semantics/locations.hpp"
#include "semantics/storage.hpp"
#include "validate/phases.hpp"

namespace spur::val {
namespace {

using enum Decoration;

constexpr uint64_t kManyLocations = UINT32_MAX;
constexpr uint8_t kAllComponents = 0xF;

// Variables can only collide within one.
enum class Space : uint8_t { Input, PatchInput, Output, PatchOutput, SecondOutput, TileImage };

struct Claim {
  Space space;
  uint32_t stream;
  uint8_t components;
  uint64_t begin;
  uint64_t end;
  const Inst* variable;
  uint32_t interpolation = 0;
};

class LocationCheck {
 public:
  explicit LocationCheck(const Module& module)
      : module_(module), listed_by_(module.globals.size()) {}

  void check(const EntryPoint& entry) {
    claims_.clear();
    blocks_.clear();
    for (const Inst* variable : entry.interface()) {
      if (std::exchange(listed_by_[variable->slot], entry.inst) != entry.inst)
        add(entry, *variable);
    }
    std::ranges::sort(claims_, {}, [](const Claim& claim) {
      return std::tuple(claim.space, claim.stream, claim.begin, claim.variable);
    });
    std::array<const Claim*, 4> owners = {};
    for (const Claim& claim : claims_) {
      if (entry.stage == kFragment && claim.space == Space::Input) check_sharing(claim, owners);
      for (uint32_t component = 0; component < owners.size(); ++component) {
        if ((claim.components >> component & 1) == 0) continue;
        const Claim* owner = std::exchange(owners[component], &claim);
        if (owner && owner->space == claim.space && owner->stream == claim.stream &&
            owner->end > claim.begin)
          reject_overlap(entry.stage, *owner, claim, component);
      }
    }
  }

 private:
  void check_sharing(const Claim& claim, std::span<const Claim* const> owners) const {
    for (const Claim* owner : owners) {
      if (!owner || owner->end <= claim.begin) continue;
      require_extra(module_, owner->interpolation == claim.interpolation, *claim.variable,
                    "[Input-10604] shares location {} with {}, so it must be interpolated alike",
                    claim.begin, *owner->variable);
    }
  }

  static uint32_t interpolation_of(Decorations decorations) {
    uint32_t bits = 0;
    for (const Annotation* at = decorations.first; at; at = at->next) {
      if (one_of(at->kind, Flat, NoPerspective, Sample, Centroid)) bits |= 1U << raw(at->kind);
      if (at->kind == PerVertexKHR) bits |= 1;
    }
    return bits;
  }

  [[noreturn]] static void reject_overlap(Stages stage, const Claim& owner, const Claim& claim,
                                          uint32_t component) {
    // Vulkan states the rule once for all stages, and again for some.
    const char* again = claim.space > Space::PatchInput
                            ? (stage == kFragment ? "[Output-10587] " : "[Output-10586] ")
                            : (stage == kVertex ? "" : "[Input-10588] ");
    reject(*claim.variable,
           claim.space == Space::TileImage ? "[TileImageEXT-08723] shares location {0} with {2}"
           : claim.space <= Space::PatchInput
               ? "[OpEntryPoint-08721] {3}shares location {0}, component {1}, with the input {2}"
               : "[OpEntryPoint-08722] {3}shares location {0}, component {1}, with the output {2}",
           claim.begin, component, *owner.variable, again);
  }

  void add(const EntryPoint& entry, const Inst& variable) {
    const StorageClass storage = variable.type().storage();
    if (storage == StorageClass::TileImageEXT) return add_tile_image(variable);
    if (!connects_stages(storage) || variable.has(Decoration::BuiltIn)) return;
    const bool is_output = storage == StorageClass::Output;
    const Type& declared = data_type(variable);
    const Type& type =
        is_arrayed(entry.model, storage, variable.has(Patch), variable.has(PerVertexKHR))
            ? declared.without_array()
            : declared;
    if (type.is(Role::BuiltInBlock)) return;
    require(!variable.has(Index) || entry.stage == kFragment, variable,
            "Index is for a fragment shader's outputs");

    variable_ = &variable;
    space_ = is_output ? (variable.has(Patch) ? Space::PatchOutput : Space::Output)
                       : (variable.has(Patch) ? Space::PatchInput : Space::Input);
    if (variable.decorations.value(Index) == 1) space_ = Space::SecondOutput;
    if (variable.has(Location)) return claim(variable.decorations, type);
    require(type.has(Decoration::Block), variable,
            type.is(Op::TypeStruct) ? "[Location-04917] needs a Location"
                                    : "[Location-04916] needs a Location");
    // Two such variables take the same locations, so a third has nothing new to show.
    if (++blocks_[{&type, space_, variable.decorations.value(Stream).value_or(0)}] > 2) return;
    uint32_t number = 0;
    for (const Decorations& member : module_.members_of(type)) {
      require(member.has(Location), variable,
              "[Location-04919] has no Location, so member {} needs one", number);
      claim(member, type.member(number++));
    }
  }

  void add_tile_image(const Inst& variable) {
    const std::optional<uint32_t> location = variable.decorations.value(Location);
    if (!location) return;
    claims_.push_back({Space::TileImage, 0, kAllComponents, *location,
                       *location + data_type(variable).length().value_or(1), &variable});
  }

  void claim(Decorations decorations, const Type& type) {
    const uint64_t begin = decorations.value(Location).value_or(0);
    const uint32_t stream =
        decorations.value(Stream).value_or(variable_->decorations.value(Stream).value_or(0));
    const Type& element = module_.innermost(type);
    const uint32_t words = element.is(kNumbers)
                               ? components_taken(element.width, std::min(element.lanes, 4U))
                               : kComponentsPerLocation;
    const uint32_t first = decorations.value(Component).value_or(0) % 4;
    const auto components = static_cast<uint32_t>(low_bits(words) << first);
    const uint32_t interpolation =
        interpolation_of(decorations) | interpolation_of(variable_->decorations);
    if (words > kComponentsPerLocation && !type.is_array()) {
      claims_.push_back(
          {space_, stream, kAllComponents, begin, begin + 1, variable_, interpolation});
      claims_.push_back({space_, stream, static_cast<uint8_t>(components >> 4), begin + 1,
                         begin + 2, variable_, interpolation});
    } else {
      claims_.push_back({space_, stream, static_cast<uint8_t>(components), begin,
                         begin + count(type), variable_, interpolation});
    }
  }

  uint64_t count(const Type& type) {
    if (type.is(kNumbers)) return locations_taken(type.width, type.lanes);
    if (footprints_.empty()) measure_types();
    const Footprint& footprint = footprints_[type.slot];
    require(!footprint.has_located_member, *variable_,
            "[Location-04918] has a Location, so the members inside it cannot");
    require(footprint.is_assignable, *variable_, "has type {}, which cannot have a location", type);
    return footprint.locations;
  }

  void measure_types() {
    for (const TypeInfo& info : module_.types) {
      const Type& type = *info.type;
      Footprint footprint = {0, true, false};
      const auto include = [&](const Type& part, uint64_t times) {
        const Footprint inner =
            part.index < type.index ? footprints_[part.slot] : Footprint{1, true, false};
        footprint.locations =
            std::min(footprint.locations + inner.locations * std::min(times, kManyLocations),
                     kManyLocations);
        footprint.is_assignable &= inner.is_assignable;
        footprint.has_located_member |= inner.has_located_member;
      };
      if (type.is(Op::TypeArray, Op::TypeMatrix)) {
        include(type.element(), type.is(kMatrix) ? type.lanes : type.length().value_or(1));
      } else if (type.is(Op::TypeStruct)) {
        for (const Type* member : type.members()) include(*member, 1);
        for (const Decorations& member : module_.members_of(type))
          footprint.has_located_member |= member.has(Location);
      } else {
        footprint = {type.is(kNumbers) ? count(type) : 1,
                     type.is(kNumbers) || type.holds(Content::PhysicalPointer), false};
      }
      footprints_.push_back(footprint);
    }
  }

  struct Footprint {
    uint64_t locations;
    bool is_assignable;
    bool has_located_member;
  };

  const Module& module_;
  Vec<const Inst*, 32> listed_by_;
  Vec<Footprint, 64> footprints_;
  Vec<Claim> claims_;
  // How many variables leave their locations to the members of a block, in a space and a stream.
  std::map<std::tuple<const Type*, Space, uint32_t>, uint32_t> blocks_;
  // The variable being added.
  const Inst* variable_ = nullptr;
  Space space_ = Space::Input;
};

}  // namespace

void check_locations(Module& module) {
  LocationCheck check(module);
  for (const EntryPoint& entry : module.entry_points) {
    if (overlap(entry.stage, kVertex | kTessellation | kGeometry | kFragment) &&
        !entry.inst->is(Role::Faulty))
      module.attempt([&] { check.check(entry); });
  }
}

}  // namespace spur::val
