#include "startup/standard_streams.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <optional>
#include <string>

#include "support/catch.hpp"

namespace cleave {
namespace {

/// Writes to standard error around two builds that overlap, as they may on two threads.
void write_around_overlapping_builds() {
    secure_standard_streams();
    std::optional<QuietStandardError> first(std::in_place), second(std::in_place);
    dprintf(STDERR_FILENO, "compiler ");
    std::fputs("during ", stderr);
    first.reset();
    second.reset();
    dprintf(STDERR_FILENO, "after");
}

TEST_CASE("silencing a compiler loses none of the program's own messages") {
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    const Descriptor reading(ends[0]), writing(ends[1]);
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        dup2(writing.get(), STDERR_FILENO);
        write_around_overlapping_builds();
        _exit(0);
    }
    REQUIRE(waitpid(child, nullptr, 0) == child);
    REQUIRE(write(writing.get(), ".", 1) == 1);  // so that the read cannot block
    std::array<char, 64> text{};
    REQUIRE(read(reading.get(), text.data(), text.size() - 1) > 0);
    CHECK(std::string(text.data()) == "during after.");
}

}  // namespace
}  // namespace cleave
