#pragma once

#include "media/media.hpp"

namespace cleave {

inline Image image_in(const std::filesystem::path& path) {
    return read_still(path).image;
}

}  // namespace cleave
