// The graphics entry points that the given modules have beside the pipeline's stages.
#pragma once

#include <set>

#include "pipeline/interface.hpp"

namespace spur::pipeline {

// If `other` could be put in a pipeline after the owner of `outputs`, or before that of `inputs`:
// the places that must stay as they are for that.
std::set<Place> places_needed_by(ir::EntryPoint other, const Interface& outputs,
                                 const Interface& inputs);

// All that any entry point could need.
std::set<Place> all_places(const Interface& outputs, const Interface& inputs);

}  // namespace spur::pipeline
