#include "platform/files.hpp"

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <future>

#include "files/ordinary_user.hpp"
#include "support/scratch_folder.hpp"

using namespace cleave;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

using FileNames = std::set<std::string>;

std::string contents(const fs::path& path) {
    return read_file(path, 1 << 20);
}

fs::path make_pipe(const ScratchFolder& folder) {
    fs::path pipe = folder / "pipe";
    REQUIRE(::mkfifo(pipe.c_str(), 0600) == 0);
    return pipe;
}

/// Makes writes fail partway through, as they do on a full disk.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes) : old_handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        ::getrlimit(RLIMIT_FSIZE, &old_limit_);
        const rlimit limit{bytes, old_limit_.rlim_max};
        ::setrlimit(RLIMIT_FSIZE, &limit);
    }
    FileSizeLimit(const FileSizeLimit&) = delete;
    FileSizeLimit& operator=(const FileSizeLimit&) = delete;
    ~FileSizeLimit() {
        ::setrlimit(RLIMIT_FSIZE, &old_limit_);
        std::signal(SIGXFSZ, old_handler_);
    }

private:
    sighandler_t old_handler_;
    rlimit old_limit_{};
};

}  // namespace

TEST_CASE("read_file gives every byte, up to the limit") {
    const ScratchFolder folder;
    const std::string bytes = "a\0\r\n\xff"s + std::string(200'000, 'x');
    const fs::path file = folder.write("data", bytes);
    CHECK(read_file(file, bytes.size()) == bytes);
    CHECK_THROWS_WITH(read_file(file, 200'004), says("data: it is over the limit of 200004 bytes"));
    CHECK(read_file(folder.write("empty", ""), 0).empty());
}

TEST_CASE("read_file names the file and the cause") {
    const OrdinaryUser user;
    const ScratchFolder folder;
    CHECK_THROWS_WITH(contents(folder / "absent"), says("absent: No such file"));
    CHECK_THROWS_WITH(contents(folder.path()), says(folder.path().string() + ": it is a folder"));
    fs::permissions(folder.write("secret", "x"), fs::perms::none);
    CHECK_THROWS_WITH(contents(folder / "secret"), says("secret: Permission denied"));
}

TEST_CASE("a pipe is read and written, and stays a pipe") {
    const ScratchFolder folder;
    const fs::path pipe = make_pipe(folder);
    const std::string bytes(300'000, 'p');
    auto writer = std::async(std::launch::async, [&] { write_file(pipe, bytes); });
    CHECK(contents(pipe) == bytes);
    writer.get();
    CHECK(fs::is_fifo(pipe));
}

TEST_CASE("the limit holds for a pipe too") {
    const ScratchFolder folder;
    const fs::path pipe = make_pipe(folder);
    auto writer = std::async(std::launch::async, [&] { write_file(pipe, "12345"); });
    CHECK_THROWS_WITH(read_file(pipe, 4), says("over the limit of 4 bytes"));
}

TEST_CASE("write_file creates a file as any program would, and leaves nothing else") {
    const ScratchFolder folder;
    const std::string longest_name(255, 'n');
    require_writable(folder / longest_name);
    CHECK(folder.names().empty());

    write_file(folder / longest_name, "a\0b"s);
    CHECK(contents(folder / longest_name) == "a\0b"s);
    CHECK(folder.names() == FileNames{longest_name});
    CHECK(fs::status(folder / longest_name).permissions() ==
          fs::status(folder.write("plain", "")).permissions());
}

TEST_CASE("write_file keeps the permissions of the file it replaces") {
    const ScratchFolder folder;
    const fs::path file = folder.write("out", "a longer old text");
    fs::permissions(file, fs::perms{0764});
    write_file(file, "new");
    CHECK(contents(file) == "new");
    CHECK(fs::status(file).permissions() == fs::perms{0764});
}

TEST_CASE("write_file writes through links") {
    const ScratchFolder folder;
    fs::create_directory(folder / "sub");
    fs::create_symlink("sub/next", folder / "link");
    fs::create_symlink("real", folder / "sub/next");
    for (const char* text : {"to a file that is not there yet", "to one that is"}) {
        write_file(folder / "link", text);
        CHECK(contents(folder / "sub/real") == text);
        CHECK(fs::is_symlink(folder / "link"));
    }
}

TEST_CASE("a failed write leaves the old file whole and no litter") {
    const ScratchFolder folder;
    const fs::path file = folder.write("out", "old");
    const auto write_too_much = [](const fs::path& path) {
        const FileSizeLimit limit(1000);
        write_file(path, std::string(5000, 'x'));
    };
    CHECK_THROWS_WITH(write_too_much(file), says("out: File too large"));
    CHECK_THROWS_WITH(write_too_much(folder / "new"), says("new: File too large"));
    CHECK(contents(file) == "old");
    CHECK(folder.names() == FileNames{"out"});
}

TEST_CASE("a read-only file is refused, whoever asks") {
    const ScratchFolder folder;
    const fs::path file = folder.write("kept", "old");
    fs::permissions(file, fs::perms{0444});
    CHECK_THROWS_WITH(write_file(file, "new"), says("kept: it is read-only"));
    CHECK(contents(file) == "old");
}

TEST_CASE("require_writable foresees what write_file refuses") {
    const OrdinaryUser user;
    const ScratchFolder folder;
    folder.write("file", "");
    fs::create_directory(folder / "locked");
    fs::permissions(folder / "locked", fs::perms{0555});
    fs::create_symlink("loop", folder / "loop");

    const auto [name, cause] = GENERATE(table<std::string, std::string>({
        {"absent/out", "absent does not exist"},
        {"locked", "it is a folder"},
        {"locked/out", "Permission denied in the folder"},
        {"file/out", "Not a directory"},
        {"loop", "symbolic links"},
    }));
    const fs::path path = folder / name;
    const auto names_file = says(path.string());
    const auto names_cause = says(cause);
    CHECK_THROWS_WITH(require_writable(path), names_file && names_cause);
    CHECK_THROWS_WITH(write_file(path, "x"), names_file && names_cause);
    CHECK(folder.names() == FileNames{"file", "locked", "loop"});
}
