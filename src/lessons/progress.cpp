#include "lessons/progress.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "catalogue/catalogue_files.hpp"
#include "core/error.hpp"
#include "engine/json_records.hpp"
#include "platform/files.hpp"
#include "platform/user_folders.hpp"

namespace cleave {
namespace {

constexpr int progress_format = 1;

/// These are stored in files, so they must never change.
constexpr std::array<std::string_view, 4> milestone_names{"opened", "predicted", "raced", "passed"};

struct StoredMilestone {
    std::filesystem::path file;
    std::string lesson;
    Milestone milestone;
    std::string text;
};

std::vector<StoredMilestone> stored_milestones(const std::filesystem::path& folder) {
    std::vector<StoredMilestone> stored;
    for (const auto& [file, record] : read_records(folder, progress_format)) {
        try {
            const auto* name = std::ranges::find(milestone_names, record.at("milestone").get<std::string>());
            if (name == milestone_names.end()) continue;
            stored.push_back({file, record.at("lesson").get<std::string>(),
                              static_cast<Milestone>(name - milestone_names.begin()),
                              record.value("text", "")});
        } catch (const JsonRecord::exception&) {
            continue;
        }
    }
    return stored;
}

std::string progress_key(const std::string& lesson) {
    return is_chain_file(lesson) ? canonical_path(lesson) : lower_case(lesson);
}

std::filesystem::file_time_type last_change_of(const std::filesystem::path& folder) {
    std::error_code ignored;
    return std::filesystem::last_write_time(folder, ignored);
}

}  // namespace

LearnerProgress::LearnerProgress(std::filesystem::path folder) : folder_(std::move(folder)) {
    read();
}

std::filesystem::path LearnerProgress::default_folder() {
    return state_folder() / "progress";
}

Milestones LearnerProgress::of(const std::string& lesson) const {
    const auto found = lessons_.find(progress_key(lesson));
    return found != lessons_.end() ? found->second : Milestones{};
}

bool LearnerProgress::is_stale() const {
    return last_change_of(folder_) != read_at_;
}

void LearnerProgress::read() {
    read_at_ = last_change_of(folder_);
    if (problem_.empty()) lessons_.clear();
    for (const StoredMilestone& stored : stored_milestones(folder_))
        lessons_[stored.lesson].try_emplace(stored.milestone, stored.text);
}

void LearnerProgress::record(const std::string& lesson, Milestone milestone, const std::string& text) {
    const std::string key = progress_key(lesson);
    const auto [reached, is_new] = lessons_[key].try_emplace(milestone);
    if (std::exchange(reached->second, text) == text && !is_new) return;

    const std::string_view name = milestone_names.at(static_cast<std::size_t>(milestone));
    JsonRecord record{{"format", progress_format}, {"lesson", key}, {"milestone", name}};
    if (!text.empty()) record["text"] = text;
    try {
        const std::vector<StoredMilestone> stored = stored_milestones(folder_);
        const auto old = std::ranges::find_if(stored, [&](const StoredMilestone& other) {
            return other.lesson == key && other.milestone == milestone;
        });
        const std::string wanted =
            fmt::format("{}-{}.json", std::filesystem::path(key).stem().string(), name);
        write_record(old != stored.end() ? old->file.string() : unused_path(folder_ / wanted), record);
        problem_.clear();
    } catch (const std::exception& error) {
        problem_ = fmt::format("Your progress is not saved: {}", error.what());
    }
}

void LearnerProgress::reset(const std::optional<std::string>& lesson) {
    const auto is_meant = [&](const std::string& key) { return !lesson || key == progress_key(*lesson); };
    std::erase_if(lessons_, [&](const auto& entry) { return is_meant(entry.first); });
    problem_.clear();
    for (const StoredMilestone& stored : stored_milestones(folder_)) {
        std::error_code failure;
        if (is_meant(stored.lesson)) std::filesystem::remove(stored.file, failure);
        if (failure) problem_ = fmt::format("Cannot remove {}: {}", stored.file.string(), failure.message());
    }
}

std::string record_passed_exercise(const std::string& lesson) {
    LearnerProgress progress;
    progress.record(lesson, Milestone::Passed);
    return progress.problem();
}

}  // namespace cleave
