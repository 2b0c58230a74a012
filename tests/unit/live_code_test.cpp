// These tests cover code that is edited in the window: when it runs, how it is saved, and that it is never
// lost.

#include "session/code/live_code.hpp"

#include <thread>

#include "catalogue/catalogue_files.hpp"
#include "platform/files.hpp"
#include "session/code/chain_files.hpp"
#include "session/recent_files.hpp"
#include "session/unsaved_work_store.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace cleave {
namespace {

constexpr std::string_view
    gain_code = "stage Pixel gain(Image in, int x, int y) { return at(in, x, y); }\n",
    more_code = "stage Pixel gain(Image in, int x, int y, float more) { return more * at(in, x, y); }\n";

struct EditingFixture {
    explicit EditingFixture(const std::string& pipeline)
        : workspace(catalogue, messages, Document(catalogue, pipeline),
                    {.inputs = {test_picture({32, 16})}}) {}

    SourceFile& open(const std::string& path) const { return workspace.open_files().open(path, catalogue); }
    void type(const std::string& path, std::string_view text) {
        open(path).editor().set_text(text);
        settle();
    }
    void settle() {
        for (live.update(workspace, true); live.is_working(); live.update(workspace, true))
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    Strings parameters() const {
        return strings_of(workspace.document().chain().stages.back().stage->parameters, &Parameter::name);
    }
    Strings tabs() const {
        return strings_of(files_of(workspace, catalogue), [](const ChainFile& file) {
            return std::filesystem::path(file.path).filename().string();
        });
    }

    Catalogue catalogue = load_catalogue();
    MessageLog messages;
    Workspace workspace;
    ThreadPool pool;
    LiveCode live{catalogue, pool};
};

TEST_CASE("typed code runs without being saved, unless it has a mistake") {
    const ScratchFolder folder;
    const std::string path = folder.write("gain.cl", gain_code);
    EditingFixture fixture(path);
    fixture.type(path, more_code);
    CHECK(fixture.parameters() == Strings{"more"});
    CHECK(read_user_text(path) == gain_code);
    CHECK(fixture.workspace.document().is_modified());

    fixture.type(path, "stage Pixel gain(Image in, int x, int y) {\n    return  oops;\n}\n");
    REQUIRE(fixture.live.diagnostics().size() == 1);
    CHECK(fixture.live.diagnostics()[0].location == SourceLocation{source_key(path), 2, 13});
    CHECK(fixture.parameters() == Strings{"more"});
    CHECK_FALSE(fixture.messages.error());

    fixture.type(path, gain_code);
    CHECK(fixture.parameters().empty());
    CHECK_FALSE(fixture.workspace.document().is_modified());
}

TEST_CASE("unsaved values and snapshots outlast code that does not take them") {
    const auto code = [](std::string_view steps) {
        return fmt::format("stage float f(int x, int other,  // = 1 [0, 9]\n{}\n) {{ return x; }}\n", steps);
    };
    const ScratchFolder folder;
    const std::string usual = code("int steps // = 3 [1, 40]"), path = folder.write("f.cl", usual);
    EditingFixture fixture(
        folder.write("chain.toml", "format = 1\n[[stage]]\nuse = 'f.cl'\nparams = { steps = 7 }\n"));
    const Document& document = fixture.workspace.document();
    const auto change = [&](const Edit& edit) {
        fixture.workspace.with_document([&](Document& edited) {
            edited.edit(edit);
            edited.end_gesture();
        });
    };
    const double chosen = GENERATE(25.0, 3.0);
    change(edit::Set{"f", "steps", 35.0});
    change(edit::AddPreset{"best"});
    change(edit::Set{"f", "steps", chosen});

    fixture.type(path, code(GENERATE("int renamed // = 3 [1, 40]", "int steps // = 3 [1, 4]")));
    change(edit::Set{"f", "other", 2.0});
    fixture.type(path, code("int steps // = 3 [1, 5]"));
    fixture.type(path, usual);
    CHECK_FALSE(document.has_conflict());
    CHECK(document.chain().stages[0].values == std::vector<Value>{2.0, chosen});
    change(edit::UsePreset{"best"});
    CHECK(document.chain().stages[0].values == std::vector<Value>{1.0, 35.0});

    // A value that the user has chosen meanwhile is the one that stays.
    fixture.type(path, code("int steps // = 3 [1, 9]"));
    change(edit::Set{"f", "steps", 8.0});
    fixture.type(path, usual);
    CHECK(document.chain().stages[0].values[1] == Value(8.0));
}

TEST_CASE("saving a chain under another name takes its typed text along, and leaves the old file") {
    const ScratchFolder folder;
    const std::string text = "format = 1\n[[stage]]\nuse = 'sobel'\n", old = folder.write("old.toml", text),
                      copy = folder / "copy.toml";
    EditingFixture fixture(old);
    const auto save = [&] {
        fixture.workspace.with_document([&](Document& document) { document.save(copy); });
    };
    fixture.type(old, "# mine\n" + text + '[');
    save();
    CHECK_FALSE(std::filesystem::exists(copy));
    fixture.type(old, "# mine\n" + text);
    save();
    CHECK(read_user_text(copy) == "# mine\n" + text);
    CHECK(read_user_text(old) == text);
    CHECK(fixture.tabs() == Strings{"sobel.cl", "copy.toml"});
    CHECK_FALSE(fixture.workspace.document().is_modified());
}

TEST_CASE("a chain that uses copies of a demo's code is saved without the originals") {
    const ScratchFolder folder;
    for (const auto& [name, text] : load_catalogue().companion_files_of("waves")) {
        std::filesystem::create_directory(folder / "own");
        folder.write("own/" + std::string(name), text);
    }
    EditingFixture fixture("waves");
    fixture.workspace.with_document([&](Document& document) {
        const Chain demo = document.chain();
        for (const StageUse& use : demo.stages)
            if (const std::filesystem::path path = use.stage->path; path.parent_path().filename() == "waves")
                document.use_file(use.stage->path, folder / ("own/" + path.filename().string()));
        document.save(folder / "waves.toml");
    });
    REQUIRE(std::filesystem::exists(folder / "waves.toml"));
    CHECK(std::ranges::distance(std::filesystem::directory_iterator(folder / "")) == 2);
}

TEST_CASE("a chain's kernels, headers and own text can all be edited") {
    const ScratchFolder folder;
    const std::string header = folder.write("more.h", "#define MORE\n"),
                      chain = folder.write(
                          "chain.toml", "format = 1\n[[stage]]\nuse = 'sobel'\n[[stage]]\nuse = 'gain.cl'\n");
    folder.write("gain.cl",
                 "#include \"more.h\"\nstage Pixel gain(Image in MORE) { return at(in, 0, 0); }\n");
    EditingFixture fixture(chain);
    CHECK(fixture.tabs() == Strings{"sobel.cl", "gain.cl", "chain.toml", "more.h"});
    fixture.type(header, "#define MORE\n  oops\n");
    CHECK(fixture.live.diagnostics().at(0).location == SourceLocation{source_key(header), 2, 3});
    fixture.type(header, "#define MORE , float more\n");
    CHECK(fixture.parameters() == Strings{"more"});
    fixture.type(chain, "format = 1\n[[stage]]\nuse = 'gain.cl'\nparams = { less = 2 }\n");
    CHECK(fixture.live.diagnostics().at(0).location->line == 4);
    fixture.type(chain, "format = 1\n[[stage]]\nuse = 'gain.cl'\nparams = { more = 2 }\n");
    CHECK(fixture.workspace.document().chain().stages.at(0).values == std::vector<Value>{2.0});
}

TEST_CASE("the user's copy of any built-in kernel takes its place") {
    const Catalogue catalogue = load_catalogue();
    for (const Strings& names : {catalogue.demo_names(), catalogue.stage_names()}) {
        for (const std::string& name : names) {
            INFO(name);
            EditingFixture fixture(name);
            const Chain before = fixture.workspace.document().chain();
            SourceFile& file = fixture.open(before.stages[0].stage->path);
            make_own_copy(file, fixture.workspace, fixture.catalogue);
            fixture.workspace.with_document(&Document::reload);
            const Chain& after = fixture.workspace.document().chain();
            CHECK(std::string(fixture.messages.error() ? fixture.messages.error()->what() : "").empty());
            CHECK(after.stages[0].stage->path == file.path());
            CHECK_FALSE(std::filesystem::exists(file.path()));
            CHECK(same_arrangement(before, after));
            file.editor().type("// mine\n");
            discard_own_copy(file, fixture.workspace, fixture.catalogue);
            CHECK(fixture.workspace.open_files().by_key().empty());
            CHECK_FALSE(fixture.workspace.document().is_modified());
        }
    }
}

TEST_CASE("a file that changes on disk is followed, or else both versions are kept") {
    const ScratchFolder folder;
    const std::string path = folder.write("a.cl", "one");
    SourceFile file(path, "one", "one");
    const auto change_disk = [&](std::string_view text) {
        write_file(path, text);
        file.follow_disk();
        REQUIRE(file.follow_disk());
    };
    change_disk("two");
    CHECK(file.editor().text() == "two");
    CHECK_FALSE(file.is_modified());

    file.editor().set_text("mine");
    write_file(path, "theirs");
    CHECK_THROWS_WITH(file.save(), Catch::Contains("changed on disk"));
    CHECK(read_user_text(path) == "theirs");
    const bool keeps_mine = GENERATE(true, false);
    const std::string other = file.resolve_conflict(keeps_mine);
    file.save();
    CHECK(read_user_text(path) == (keeps_mine ? "mine" : "theirs"));
    CHECK(read_user_text(other) == (keeps_mine ? "theirs" : "mine"));

    // Some editors delete a file before they write it again.
    std::filesystem::remove(path);
    file.follow_disk();
    file.follow_disk();
    CHECK(file.is_modified());
    change_disk("three");
    CHECK(file.editor().text() == "three");
    CHECK_FALSE(file.is_modified());
}

TEST_CASE("half-typed code is restored byte for byte, with the last text that ran and its values") {
    const ScratchFolder folder;
    const std::string path = folder.write("gain.cl", gain_code), typed = "// caf\xE9\r\nstage Pixel gain(Ima";
    {
        EditingFixture killed(path);
        killed.type(path, more_code);
        killed.workspace.with_document([](Document& document) {
            document.edit(edit::Set{"gain", "more", 3.0});
        });
        killed.type(path, typed);
        REQUIRE(UnsavedWorkStore(folder / "unsaved").keep(killed.workspace.documents(), {}));
    }
    const bool has_changed_on_disk = GENERATE(false, true);
    if (has_changed_on_disk) write_file(path, "// newer\n" + std::string(gain_code));
    const UnsavedWorkStore store(folder / "unsaved");
    REQUIRE(store.offers().size() == 1);
    const UnsavedWork& work = store.offers()[0].work;
    EditingFixture next(path);
    next.workspace.open_files().restore(work.drafts.at(0));
    next.workspace.with_document([&](Document& document) { document.restore(work); });
    CHECK(next.open(path).editor().text() == typed);
    CHECK(next.open(path).has_conflict() == has_changed_on_disk);
    CHECK(next.workspace.document().chain().stages[0].values == std::vector<Value>{3.0});
}

TEST_CASE("recent files are shared between windows, and those that are gone drop out") {
    const ScratchFolder folder;
    const std::string a = folder.write("a.png", ""), b = folder.write("b.cl", ""),
                      c = folder.write("c.csv", "");
    RecentFiles one(folder / "recent"), other(folder / "recent");
    one.add(a);
    other.add(b);
    one.add(c);
    other.add(a);
    other.add("field");
    CHECK(other.paths() == Strings{a, c, b});
    std::filesystem::remove(c);
    CHECK(RecentFiles(folder / "recent").paths() == Strings{a, b});
}

}  // namespace
}  // namespace cleave
