#include "gui/lesson/lesson_controller.hpp"

#include <algorithm>
#include <utility>

#include "core/image/image_view.hpp"
#include "gui/widgets/textures.hpp"
#include "lessons/lesson_picture.hpp"

namespace cleave {
namespace {

/// This is the widest that the lesson's panel can be on a screen of twice the usual density.
constexpr Size lesson_texture_bounds{1440, 1440};

}  // namespace

void LessonController::refresh(const Chain& chain) {
    if (content_.progress.is_stale()) content_.progress.read();

    const auto& lesson = lesson_info_of(chain).lesson;
    const Strings sources = lesson ? picture_sources(*lesson) : Strings{};
    const bool is_new_text = lesson && std::exchange(text_path_, lesson->path) != lesson->path;
    const auto is_unused = [&](const auto& entry) {
        return is_new_text || std::ranges::count(sources, entry.first) == 0;
    };
    std::erase_if(files_, is_unused);
    std::erase_if(content_.pictures, is_unused);
    for (const std::string& source : sources) refresh_picture(*lesson, source);
}

void LessonController::refresh_picture(const Lesson& lesson, const std::string& source) {
    if (const auto known = files_.find(source); known != files_.end() && known->second.reading.is_ready()) {
        try {
            const DecodedPicture decoded = known->second.reading.take();
            content_.pictures[source] = {ui::texture_of(decoded.pixels), decoded.size};
        } catch (const std::exception& error) {
            content_.pictures[source] = {.error = error.what()};
        }
    }
    // One picture is read at a time, because each may take much memory until it has been shrunk.
    if (std::ranges::any_of(files_, [](const auto& file) { return file.second.reading.is_pending(); }))
        return;
    const std::string path = picture_path(lesson, source);
    const FileStamp stamp = stamp_of(path);
    if (files_.contains(source) && files_[source].stamp == stamp) return;
    const auto read = [&catalogue = catalogue_, lesson, source] {
        const Image image = read_lesson_picture(lesson, source, catalogue);
        const auto rows = [&](int top, int count) {
            return cropped(image, {0, top, {image.size.width, count}});
        };
        return DecodedPicture{thumbnail_of(image.size, rows, lesson_texture_bounds), image.size};
    };
    files_[source] = {path, stamp, pool_.submit(read)};
}

// Only a change is recorded, so that progress which the learner has just reset stays reset.
void LessonController::note_activity(const std::string& pipeline, const Chain& chain, bool has_race_results) {
    const std::string lesson = lesson_info_of(chain).lesson ? pipeline : "";
    const bool is_new = std::exchange(open_lesson_, lesson) != lesson,
               has_raced = !std::exchange(had_race_results_, has_race_results) && has_race_results;
    if (lesson.empty()) return;
    if (is_new || has_raced) content_.progress.record(lesson, Milestone::Opened);
    if (has_raced) content_.progress.record(lesson, Milestone::Raced);
}

void LessonController::perform(const ui::Predict& wanted) {
    content_.progress.record(wanted.lesson, Milestone::Opened);
    content_.progress.record(wanted.lesson, Milestone::Predicted, wanted.winner);
}

bool LessonController::has_pending_update() const {
    return content_.progress.is_stale() || std::ranges::any_of(files_, [](const auto& entry) {
               const PictureFile& file = entry.second;
               return file.reading.is_pending() || stamp_of(file.path) != file.stamp;
           });
}

}  // namespace cleave
