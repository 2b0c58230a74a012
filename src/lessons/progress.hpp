#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace cleave {

/// Something that a learner does in a lesson, in the usual order.
enum class Milestone { Opened, Predicted, Raced, Passed };

/// The milestones that a learner has reached in one lesson. Predicted has the predicted winner as its text.
using Milestones = std::map<Milestone, std::string>;

/// A learner's progress through the lessons, which is kept between runs. A lesson is given by its built-in
/// name or by the path of its chain.
///
/// Each milestone is a file of its own, so that two processes never write over each other's progress. A file
/// that is damaged or has another format is ignored, and is never replaced or removed. If the folder cannot
/// be written, the progress lasts only for this run, and `problem` says why.
class LearnerProgress {
public:
    explicit LearnerProgress(std::filesystem::path folder = default_folder());

    static std::filesystem::path default_folder();

    Milestones of(const std::string& lesson) const;

    void record(const std::string& lesson, Milestone milestone, const std::string& text = {});

    /// Forgets one lesson, or all of them.
    void reset(const std::optional<std::string>& lesson);

    /// Returns whether the folder has changed since it was read.
    bool is_stale() const;
    void read();

    /// Says why the last change could not be stored. It is empty if the change was stored.
    const std::string& problem() const { return problem_; }

private:
    std::filesystem::path folder_;
    std::filesystem::file_time_type read_at_;
    std::map<std::string, Milestones> lessons_;
    std::string problem_;
};

/// Records that the learner has passed the lesson's exercise. Returns why that could not be stored, or an
/// empty string.
std::string record_passed_exercise(const std::string& lesson);

}  // namespace cleave
