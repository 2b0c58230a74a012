#pragma once

#include <map>
#include <string>

#include "display/gl_object.hpp"

namespace cleave::ui {

/// ExploreResults are the small pictures and the values that have been computed for the panels so far.
struct ExploreResults {
    /// These are the thumbnails of the gallery, by the names that were asked for.
    std::map<std::string, Texture> gallery;
};

}  // namespace cleave::ui
