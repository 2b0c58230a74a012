#pragma once

#include <map>
#include <string>

#include "core/thread_pool.hpp"
#include "gui/actions.hpp"
#include "gui/lesson/lesson_content.hpp"
#include "lessons/lesson.hpp"
#include "platform/file_system.hpp"
#include "preview/thumbnail.hpp"

namespace cleave {

/// A LessonController keeps the open lesson's pictures up to date with their files, and records the learner's
/// progress. It needs the window's GL context.
class LessonController {
public:
    LessonController(const Catalogue& catalogue, ThreadPool& pool) : catalogue_(catalogue), pool_(pool) {}

    /// Follows the open chain and the files. Call this once a frame, before the panels are declared.
    void refresh(const Chain& chain);

    /// Records that the lesson has been opened or raced, when that first happens.
    void note_activity(const std::string& pipeline, const Chain& chain, bool has_race_results);

    void perform(const ui::Predict& wanted);
    void perform(const ui::ResetProgress& wanted) { content_.progress.reset(wanted.lesson); }

    const ui::LessonContent& content() const { return content_; }

    /// Returns whether `refresh` has something new to show, or soon will.
    bool has_pending_update() const;

private:
    struct DecodedPicture {
        Thumbnail pixels;
        Size size;
    };
    /// A PictureFile says which version of a file was last read, or is being read.
    struct PictureFile {
        std::string path;
        FileStamp stamp{};
        Task<DecodedPicture> reading;
    };

    void refresh_picture(const Lesson& lesson, const std::string& source);

    const Catalogue& catalogue_;
    ThreadPool& pool_;
    ui::LessonContent content_;
    std::map<std::string, PictureFile> files_;  // The keys are those of the pictures.
    std::string text_path_;                     // The pictures belong to this text.
    std::string open_lesson_;
    bool had_race_results_ = false;
};

}  // namespace cleave
