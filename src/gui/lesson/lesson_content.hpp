#pragma once

#include <map>
#include <optional>
#include <string>

#include "display/gl_object.hpp"
#include "lessons/progress.hpp"

namespace cleave::ui {

/// A LessonPicture has neither a texture nor an error while its file is being read.
struct LessonPicture {
    std::optional<Texture> texture;
    Size size;  ///< This is the size in the file. The texture may be smaller.
    std::string error;
};

/// The keys are the pictures' addresses, as the lesson's text gives them.
using LessonPictures = std::map<std::string, LessonPicture>;

/// LessonContent is what the panels show of the lessons, besides the open chain's own text.
struct LessonContent {
    LessonPictures pictures;
    LearnerProgress progress;
};

}  // namespace cleave::ui
