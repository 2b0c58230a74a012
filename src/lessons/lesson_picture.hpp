#pragma once

#include <string>

#include "catalogue/catalogue.hpp"
#include "core/image/image.hpp"
#include "lessons/lesson.hpp"

// The pictures in a lesson's text. `source` is a picture's address as the text gives it. Any thread may call
// these functions.
namespace cleave {

inline constexpr std::size_t max_lesson_picture_bytes = std::size_t{16} << 20;

/// Returns the address of each picture once.
Strings picture_sources(const Lesson& lesson);

/// Returns the path of the picture's file, which need not exist. It is empty for a URL.
std::string picture_path(const Lesson& lesson, const std::string& source);

/// Returns the picture as RGBA in sRGB. Throws if it is a URL, is outside the chain's project, is too large
/// or cannot be read.
Image read_lesson_picture(const Lesson& lesson, const std::string& source, const Catalogue& catalogue);

/// Throws for the first thing that the window could not show: the text, or one of its pictures.
void require_readable(const Lesson& lesson, const Catalogue& catalogue);

}  // namespace cleave
