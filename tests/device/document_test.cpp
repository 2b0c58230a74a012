// These tests cover how a Document reloads, merges, undoes and saves.

#include "session/document.hpp"

#include <fmt/format.h>

#include "catalogue/catalogue_files.hpp"
#include "lessons/lesson.hpp"
#include "platform/files.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace cleave {
namespace {

struct ProjectFixture {
    ProjectFixture() { write_kernel("= 1 [0, 10]", "= 2"); }

    void write_kernel(const std::string& a, const std::string& b) const {
        std::string text = read_user_text(CLEAVE_FIXTURES "/two_numbers.cl");
        text.replace(text.find("FIRST"), 5, a);
        folder.write("mine.cl", text.replace(text.find("SECOND"), 6, b));
    }
    std::string write_chain(const std::string& rest) const {
        return folder.write("chain.toml", "format = 1\n[[stage]]\nuse = 'mine.cl'\n" + rest);
    }

    ScratchFolder folder;
    Catalogue catalogue = load_catalogue({lesson_extension()});
};

Strings stage_names_of(const Document& document) {
    return strings_of(document.chain().stages, &StageUse::name);
}

TEST_CASE("a value that was set survives a reload, and one that was not follows its default") {
    const ProjectFixture project;
    Document document(project.catalogue, project.folder / "mine.cl");
    document.edit(edit::Set{"mine", "a", 7.0});
    const auto values_after = [&](const std::string& a, const std::string& b) {
        project.write_kernel(a, b);
        document.reload();
        return document.chain().stages[0].values;
    };
    CHECK(values_after("= 1 [0, 10]", "= 3") == std::vector<Value>{7.0, 3.0});
    CHECK(values_after("\n{", "= 4") == std::vector<Value>{7.0, 3.0});
    CHECK_THAT(document.error().value().what(), says("mine.cl:"));
    CHECK(values_after("= 1 [0, 5]", "= 4") == std::vector<Value>{5.0, 4.0});
    CHECK(!document.error());
    CHECK(values_after("= 2 [0, 5]", "= 4") == std::vector<Value>{2.0, 4.0});
    CHECK(document.conflicts() == Strings{"mine.a was 5 in your edits, and is now 2"});
}

TEST_CASE("a chain outlives its file, in the window and as unsaved work") {
    const ProjectFixture project;
    const std::string path = project.write_chain("params = { a = 7 }\n");
    Document open(project.catalogue, path);
    std::filesystem::remove(path);
    open.reload();
    Document restored(project.catalogue, path);
    restored.restore(open.unsaved_work());
    for (Document* document : {&open, &restored}) {
        CHECK(document->is_modified());
        CHECK_THAT(document->warnings().at(0), says("is gone"));
        document->save(path);
        CHECK(!document->is_modified());
        CHECK(document->warnings().empty());
        CHECK(Document(project.catalogue, path).chain().stages[0].values == std::vector<Value>{7.0, 2.0});
    }
}

TEST_CASE("restored work is saved with the paths that it would have had") {
    const ProjectFixture project;
    const std::string chain = project.write_chain(""), lone = project.folder / "mine.cl";
    const std::string pipeline = GENERATE(true, false) ? chain : lone;
    Document lost(project.catalogue, pipeline);
    lost.edit(edit::Add{lone});
    if (GENERATE(false, true)) std::filesystem::remove(chain);
    Document restored(project.catalogue, pipeline);
    restored.restore(lost.unsaved_work());
    restored.save(chain);
    CHECK(Document(project.catalogue, chain).chain().stages.size() == 2);
    CHECK_THAT(read_user_text(chain), !says("/mine.cl"));
}

TEST_CASE("unsaved work may name its kernels by whole paths") {
    const ProjectFixture project;
    Document document(project.catalogue, project.write_chain(""));
    const std::string kernel = project.folder / "mine.cl";
    document.restore({document.pipeline(),
                      fmt::format("format = 1\n[[stage]]\nuse = '{}'\nparams = {{ a = 7 }}\n", kernel),
                      read_user_text(document.pipeline())});
    CHECK(document.chain().stages.at(0).values == std::vector<Value>{7.0, 2.0});
}

TEST_CASE("a chain is saved again though its folder went with it") {
    const ProjectFixture project;
    const std::filesystem::path folder = std::filesystem::path(project.folder / "inner");
    const std::string path = (folder / "chain.toml").string();
    std::filesystem::create_directory(folder);
    Document document(project.catalogue, "gaussian");
    document.save(path);
    std::filesystem::remove_all(folder);
    document.reload();
    document.save(path);
    CHECK(stage_names_of(Document(project.catalogue, path)) == Strings{"gaussian"});
}

TEST_CASE("a renamed function keeps its values") {
    const ProjectFixture project;
    Document document(project.catalogue, project.folder / "mine.cl");
    document.edit(edit::Set{"mine", "a", 7.0});
    std::string text = read_user_text(project.folder / "mine.cl");
    project.folder.write("mine.cl", text.replace(text.find("mine("), 4, "other"));
    document.reload();
    CHECK(stage_names_of(document) == Strings{"other"});
    CHECK(document.chain().stages[0].values[0] == Value(7.0));
}

TEST_CASE("a drag is undone at once, and undo never brings back an old kernel") {
    const ProjectFixture project;
    Document document(project.catalogue, project.folder / "mine.cl");
    for (const double value : {2, 3, 4}) document.edit(edit::Set{"mine", "a", value});
    document.end_gesture();
    document.edit(edit::Add{"average"});
    project.write_kernel("= 1 [0, 10]", "= 9");
    document.reload();
    CHECK(stage_names_of(document) == Strings{"mine", "average"});
    document.undo();
    CHECK(document.chain().stages[0].values == std::vector<Value>{4.0, 9.0});
    document.undo();
    CHECK(!document.is_modified());
    CHECK(!document.can_undo());
    document.redo();
    document.redo();
    CHECK(stage_names_of(document) == Strings{"mine", "average"});
}

TEST_CASE("stages added in the file and in the panel are all kept") {
    const ProjectFixture project;
    Document document(project.catalogue, project.write_chain(""), {"b=5"});
    document.edit(edit::Add{"average"});
    project.write_chain("# only a comment\n");
    document.reload();
    CHECK(stage_names_of(document) == Strings{"mine", "average"});
    project.write_chain("[[stage]]\nuse = 'colormap'\n");
    // The first look ignores a change, as the file may be half written.
    CHECK(!document.files_have_changed());
    CHECK(document.files_have_changed());
    document.reload();
    CHECK(stage_names_of(document) == Strings{"mine", "colormap", "average"});
    CHECK(document.chain().stages[0].values[1] == Value(5.0));
    document.undo();
    CHECK(stage_names_of(document) == Strings{"mine", "colormap"});
}

TEST_CASE("a kernel that the file has swapped for another stays swapped") {
    const ProjectFixture project;
    const std::string path = project.write_chain("");
    Document document(project.catalogue, path);
    document.edit(edit::Bypass{"mine", true});
    const UnsavedWork work = document.unsaved_work();
    std::filesystem::rename(project.folder / "mine.cl", project.folder / "v2.cl");
    const std::string swapped = "format = 1\n[[stage]]\nuse = './v2.cl'\n";
    write_file(path, swapped);
    if (GENERATE(false, true)) {
        document = Document(project.catalogue, path);
        document.restore(work);
    }
    CHECK(document.save(path));
    CHECK(read_user_text(path) == swapped + "bypass = true\n");
}

TEST_CASE("undo after a save takes back only the panel's edit") {
    const ProjectFixture project;
    const std::string path = project.write_chain(""), added = "\n# new\n[[stage]]\nuse = 'sobel'\n";
    const std::string before = read_user_text(path);
    Document document(project.catalogue, path);
    document.edit(edit::Bypass{"mine", true});
    document.save(path);
    write_file(path, read_user_text(path) + added);
    if (GENERATE(false, true)) document.reload();
    document.undo();
    CHECK(document.save(path));
    CHECK(read_user_text(path) == before + added);
}

TEST_CASE("a clash holds up saving until it is settled, which can be undone") {
    const ProjectFixture project;
    Document document(project.catalogue, project.write_chain(""), {"b=5"});
    document.edit(edit::Set{"mine", "a", 7.0});
    const std::string path = project.write_chain("params = { a = 3, b = 4 }\n"), text = read_user_text(path);
    CHECK(!document.save(path));
    CHECK(read_user_text(path) == text);
    CHECK(document.conflicts() == Strings{"mine.a was 7 in your edits, and is now 3"});
    document.resolve_conflicts(MergeSide::Theirs);
    CHECK(!document.is_modified());
    document.undo();
    document.resolve_conflicts(MergeSide::Mine);
    CHECK(document.save(path));
    CHECK_THAT(read_user_text(path), says("{ a = 7, b = 4 }"));
}

TEST_CASE("cuts from the command line do not count as unsaved work, and survive a reload") {
    const ProjectFixture project;
    Document document(project.catalogue, project.write_chain(""));
    document.add_setting(edit::SetVariant{{"custom", "", std::vector<Strings>{}}});
    project.write_chain("[[stage]]\nuse = 'sobel'\n");
    document.reload();
    CHECK(document.chain().variants.at(0).name == "custom");
    CHECK(!document.is_modified());
}

TEST_CASE("a kernel that is reached through a link keeps its path") {
    const ProjectFixture project;
    std::filesystem::create_directory_symlink(project.folder.path(), project.folder / "lib");
    const std::string text = "format = 1\n[[stage]]\nuse = 'lib/mine.cl'\n",
                      path = project.folder.write("a.toml", text);
    CHECK(Document(project.catalogue, path).save(path));
    CHECK(read_user_text(path) == text);
}

TEST_CASE("a stage that is removed, saved without, and brought back is whole") {
    const ProjectFixture project;
    Document document(
        project.catalogue,
        project.write_chain("\n# Half\n[[stage]]\nuse = 'cubic'\nsize = ['input_width / 2', 9]  # keep\n"));
    const std::string before = read_user_text(document.pipeline());
    document.edit(edit::Remove{"cubic"});
    document.save(document.pipeline());
    document.undo();
    document.save(document.pipeline());
    CHECK(read_user_text(document.pipeline()) == before);
}

TEST_CASE("renaming a function or a parameter loses nothing else of a rearranged chain") {
    const ProjectFixture project;
    Document document(project.catalogue,
                      project.write_chain("params = { a = 3, b = 4 }  # mine\nsize = [20, 10]\n"));
    document.edit(edit::Add{"average"});
    const UnsavedWork unsaved = document.unsaved_work();
    const auto rename = [&](const std::string& from, const std::string& to) {
        std::string text = read_user_text(project.folder / "mine.cl");
        project.folder.write("mine.cl", text.replace(text.find(from), from.size(), to));
        document.reload();
    };
    rename("mine(", "other(");
    rename("float b", "float c");
    CHECK_THAT(document.warnings().at(0), says("b = 4"));
    document.save(document.pipeline());
    CHECK_THAT(read_user_text(document.pipeline()), says("params = { a = 3 }  # mine\nsize = [20, 10]\n"));

    Document later(project.catalogue, project.write_chain("params = { a = 3 }\n"));
    later.restore(unsaved);
    CHECK(later.chain().stages.size() == 2);
    CHECK(later.chain().stages[0].values[0] == Value(3.0));
}

TEST_CASE("a colour table is saved relative to its chain, and watched") {
    const ProjectFixture project;
    const std::string cube = project.folder.write("look.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
    Document document(project.catalogue, "lut", {"file=" + cube});
    document.save(project.folder / "chain.toml");
    CHECK_THAT(read_user_text(document.pipeline()), says("file = \"look.cube\""));
    project.folder.write("look.cube", "LUT_1D_SIZE 2\n0 0 0\n0.5 0.5 0.5\n");
    document.files_have_changed();
    CHECK(document.files_have_changed());
}

TEST_CASE("a chain saved in another folder finds its kernels, and a failed save changes nothing") {
    const ProjectFixture project;
    Document document(project.catalogue, project.write_chain("# mine\n"), {"b=5"});
    CHECK_THROWS_WITH(document.save(project.folder / "deep/chain.toml"), says("cannot write"));
    std::filesystem::create_directory(project.folder / "deep");
    document.save(project.folder / "deep/chain.toml");
    CHECK(read_user_text(document.pipeline()) ==
          "format = 1\n[[stage]]\nuse = \"../mine.cl\"\nparams = { b = 5 }\n# mine\n");
    CHECK(!document.is_modified());
}

}  // namespace
}  // namespace cleave
