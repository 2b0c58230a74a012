#pragma once

#include "media/image_files.hpp"

namespace cleave {

inline Image image_in(const std::filesystem::path& path) {
    return read_still(path).image;
}

}  // namespace cleave
