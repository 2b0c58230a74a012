// These tests cover how a learner's progress is stored.

#include "lessons/progress.hpp"
#include "platform/files.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace cleave {
namespace {

TEST_CASE("progress lasts between runs, and two processes keep each other's") {
    const ScratchFolder scratch;
    const auto folder = scratch.path() / "progress";
    LearnerProgress window(folder), terminal(folder);
    terminal.record("Cuts", Milestone::Passed);
    CHECK(window.is_stale());
    window.record("cuts", Milestone::Predicted, "fused");
    window.record("cuts", Milestone::Predicted, "split");
    CHECK(LearnerProgress(folder).of("cuts") ==
          Milestones{{Milestone::Predicted, "split"}, {Milestone::Passed, ""}});
    CHECK(LearnerProgress(folder).of("loop").empty());
}

TEST_CASE("a teacher's lesson is known by its file, however that is named") {
    const ScratchFolder scratch;
    LearnerProgress progress(scratch.path());
    progress.record("a/scan.toml", Milestone::Passed);
    progress.record("b/scan.toml", Milestone::Raced);
    progress.record("b/scan.toml", Milestone::Passed);
    progress.read();
    CHECK(progress.of(std::filesystem::absolute("./a/scan.toml").string()) ==
          Milestones{{Milestone::Passed, ""}});
    CHECK(progress.of("b/scan.toml").size() == 2);
    CHECK(progress.of("scan").empty());
}

TEST_CASE("a reset forgets one lesson or all") {
    const ScratchFolder scratch;
    LearnerProgress progress(scratch.path());
    for (const char* lesson : {"loop", "cuts"}) progress.record(lesson, Milestone::Opened);
    progress.reset("loop");
    CHECK(LearnerProgress(scratch.path()).of("loop").empty());
    CHECK(LearnerProgress(scratch.path()).of("cuts").size() == 1);
    progress.reset(std::nullopt);
    CHECK(progress.of("cuts").empty());
    CHECK(std::filesystem::is_empty(scratch.path()));
}

TEST_CASE("a damaged or newer file of progress is never replaced or removed") {
    const std::string other =
        GENERATE("{\"format\": 1, \"les", R"({"format": 2, "lesson": "cuts", "milestone": "passed"})",
                 R"({"format": 1, "lesson": 7, "milestone": "passed"})",
                 R"({"format": 1, "lesson": "cuts", "milestone": "taught"})");
    const ScratchFolder scratch;
    write_file(scratch.path() / "cuts-passed.json", other);
    LearnerProgress progress(scratch.path());
    CHECK(progress.of("cuts").empty());
    progress.record("cuts", Milestone::Passed);
    CHECK(LearnerProgress(scratch.path()).of("cuts").contains(Milestone::Passed));
    progress.reset(std::nullopt);
    CHECK(read_file(scratch.path() / "cuts-passed.json", 100) == other);
}

TEST_CASE("progress that cannot be stored lasts for the run, and says so") {
    const ScratchFolder scratch;
    write_file(scratch.path() / "file", "");
    LearnerProgress progress(scratch.path() / "file" / "progress");
    progress.record("cuts", Milestone::Raced);
    progress.read();
    CHECK(progress.of("cuts").contains(Milestone::Raced));
    CHECK(progress.problem().starts_with("Your progress is not saved"));
}

}  // namespace
}  // namespace cleave
