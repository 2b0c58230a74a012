// These tests check that a kernel, chain, playlist or answer cannot read files that it should not.

#include <fmt/format.h>

#include "catalogue/catalogue_files.hpp"
#include "lessons/answer.hpp"
#include "lessons/lesson.hpp"
#include "session/playlist_item.hpp"
#include "show/playlist_loader.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

constexpr const char* a_stage = "\nstage float k(int x) { return x; }\n";

/// A ProjectOnDisk is a scratch project, with private files both inside and outside it.
struct ProjectOnDisk {
    ProjectOnDisk() {
        for (const char* name :
             {"private/key.h", "private/key.txt", "private/key.md", "project/kernels/key.txt"})
            folder.write(name, "swordfish\n");
        for (const char* name : {"common/x.h", "kernels/x.h", "kernels/parts/x.inc"})
            folder.write(fs::path("project") / name, "#define FOUND\n");
    }

    void link(const std::string& name, const std::string& target) const {
        fs::create_symlink(folder / target, folder / "project/kernels" / name);
    }

    Chain open(const std::string& name, const std::string& text) const {
        return catalogue.open(folder.write("project/kernels/" + name, text).string());
    }

    std::string including(const std::string& name) const {
        return open("k.cl", "#include \"" + name + '"' + a_stage).stages[0].stage->last().file->source;
    }

    ScratchFolder folder;
    Catalogue catalogue = load_catalogue({lesson_extension()});
};

TEST_CASE("other files: a kernel includes the headers of its project") {
    const ProjectOnDisk disk;
    disk.link("linked.h", "project/common/x.h");
    for (const char* name : {"x.h", "parts/x.inc", "../common/x.h", "linked.h"})
        CHECK_THAT(disk.including(name), says("FOUND"));
    CHECK_THAT(disk.open("k.cl", std::string("# /* a */ include \"x.h\" /* b\n c */") + a_stage)
                   .stages[0]
                   .stage->last()
                   .file->source,
               says("FOUND") && says("/* b\n c */"));
}

TEST_CASE("other files: a kernel includes nothing else") {
    const ProjectOnDisk disk;
    disk.link("far.h", "private/key.h");
    disk.link("away", "private");
    disk.link("disguised.h", "project/kernels/key.txt");
    disk.folder.write("project/common/further.h", "#include \"../../private/key.h\"\n");
    for (const std::string& name :
         Strings{"../../private/key.h", (disk.folder / "private/key.h").string(), "far.h", "away/key.h",
                 "away/../private/key.h", "../common/further.h"})
        CHECK_THROWS_WITH(disk.including(name), says("outside the project"));
    CHECK_THROWS_WITH(disk.including("key.txt"), says("its name must end in one of .h"));
    CHECK_THROWS_WITH(disk.including("disguised.h"), says("a link to a file of another kind"));
    CHECK_THROWS(disk.including(std::string("key.txt") + '\0' + ".h"));
    CHECK_THROWS_WITH(disk.open("k.cl", std::string("#if 1\n#include \"far.h\"\n#endif") + a_stage),
                      says("error: cannot read") && !says("swordfish"));
}

TEST_CASE("other files: a chain cannot read a private file as a kernel, a table of colours or a lesson") {
    const ProjectOnDisk disk;
    for (const char* name : {"key.cl", ".cl", "key.cube", "key.md", "key.toml"})
        disk.link(name, "project/kernels/key.txt");
    const std::string stage = "format = 1\n[[stage]]\n";
    for (const char* keys : {"use = 'key.cl'", "use = '.cl'", "use = 'lut'\nparams = { file = 'key.cube' }"})
        CHECK_THROWS_WITH(disk.open("a.toml", stage + keys), says("a link to a file of another kind"));
    CHECK_THROWS_WITH(disk.catalogue.open((disk.folder / "project/kernels/key.toml").string()),
                      says("another kind"));
    for (const std::string text : {"key.txt", "key.md", "../../private/key.md"}) {
        const Chain chain =
            disk.open("a.toml", fmt::format("{}use = 'copy'\n[lesson]\ntext = '{}'", stage, text));
        CHECK(lesson_info_of(chain).lesson->blocks.empty());
        CHECK_THAT(lesson_info_of(chain).lesson->error.value().what(), says("cannot read"));
    }
}

TEST_CASE("other files: a playlist does not quote its inputs") {
    const ProjectOnDisk disk;
    disk.folder.write("accounts", "1,2\n3,4\n5,swordfish\n7,8\n");
    const fs::path list =
        disk.folder.write("list.toml", "format = 1\nplay = [{ pipeline = 'copy', inputs = ['accounts'] }]");
    CHECK_THROWS_WITH(read_input((disk.folder / "accounts").string()), says("swordfish"));
    CHECK_THROWS_WITH(load_playlist(list.string(), disk.catalogue), says("as a table") && !says("swordfish"));
}

TEST_CASE("other files: an answer reads only its own folder, and what the starter reads") {
    const ProjectOnDisk disk;
    const auto chain_including = [&](const std::string& name, const std::string& header) {
        disk.folder.write("project/" + name + ".cl", "#include \"" + header + '"' + a_stage);
        const std::string text =
            fmt::format("format = 1\n[[stage]]\nuse = '{}.cl'\n", fs::path(name).filename().string());
        return disk.folder.write("project/" + name + ".toml", text).string();
    };
    chain_including("kernels/start", "../common/x.h");
    const std::string model = chain_including("model/answer", "../kernels/x.h");
    const Chain lesson = disk.open("lesson.toml",
                                   "format = 1\nstage = [{ use = 'copy' }]\n[exercise]\nstarter = "
                                   "'start.toml'\nanswer = '../model/answer.toml'");
    const auto open = [&](const std::string& file) { return open_answer(file, lesson, disk.catalogue); };
    disk.folder.write("project/ada/parts/own.h", "");
    CHECK_NOTHROW(open(model));
    CHECK_NOTHROW(open(chain_including("ada/a", "parts/own.h")));
    CHECK_NOTHROW(open(chain_including("ada/a", "../common/x.h")));
    CHECK_THROWS_WITH(open(chain_including("bob/b", "../ada/parts/own.h")), says("in its own folder"));
    const fs::path borrower =
        disk.folder.write("project/bob/c.toml", "format = 1\nstage = [{ use = '../ada/a.cl' }]");
    CHECK_THROWS_WITH(open(borrower.string()), says("in its own folder"));
}

}  // namespace
}  // namespace cleave
