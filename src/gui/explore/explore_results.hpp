#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "display/gl_object.hpp"
#include "preview/edit_check.hpp"
#include "preview/line_profile.hpp"

namespace cleave::ui {

/// A WishedThumbnail answers a ThumbnailWish.
struct WishedThumbnail {
    std::optional<Texture> texture;
    std::string error;             ///< This says why there is no texture.
    std::uint64_t generation = 0;  ///< This tells which state of the chain the thumbnail shows.
};

/// ExploreResults are the small pictures and the values that have been computed for the panels so far.
struct ExploreResults {
    /// These are the thumbnails of the gallery, by the names that were asked for.
    std::map<std::string, Texture> gallery;

    std::map<std::string, WishedThumbnail> thumbnails;  ///< The keys are those of the wishes.
    std::uint64_t edited_generation = 0;  ///< A thumbnail of an earlier generation lacks the latest edit.
    std::optional<LineProfile> profile;
    std::string profile_error;

    std::optional<EditCheck> edit_check;  ///< This exists while the drawer is open.
};

}  // namespace cleave::ui
