#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/thread_pool.hpp"
#include "core/timing/stopwatch.hpp"
#include "session/code/code_check.hpp"
#include "session/workspace.hpp"

namespace cleave {

/// Makes the picture follow the editor. It checks the typed text in the background, and lets the text run
/// after a pause in typing if it has no errors.
class LiveCode {
public:
    LiveCode(const Catalogue& catalogue, ThreadPool& pool) : catalogue_(catalogue), pool_(pool) {}

    /// Call this often. If `is_watched` is true, the files are checked even while they have no edits.
    void update(Workspace& workspace, bool is_watched);
    /// Returns whether a later `update` has something to do.
    bool is_working() const { return is_working_; }

    /// Returns what the last check found. Each location has the `source_key` of its file.
    const Diagnostics& diagnostics() const { return check_.diagnostics; }
    /// Returns the open files' texts, as they were checked.
    const SourceTexts& checked_texts() const { return checked_texts_; }

private:
    /// Everything that a check's result depends on.
    struct Version {
        std::uint64_t texts = 0, document = 0;
        std::string pipeline;

        bool operator==(const Version&) const = default;
    };

    void start_check(const Workspace& workspace);
    void collect_check();
    void run_checked_texts(Workspace& workspace) const;

    const Catalogue& catalogue_;
    ThreadPool& pool_;
    Version current_, checking_;
    std::optional<Version> checked_;
    SourceTexts checking_texts_, checked_texts_;
    CodeCheck check_;
    Stopwatch since_typed_;
    bool is_ready_to_run_ = false, is_working_ = false;
    Task<CodeCheck> task_;
};

}  // namespace cleave
