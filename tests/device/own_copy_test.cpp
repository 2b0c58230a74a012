// These tests cover a document whose built-in kernels are replaced by the user's copies.

#include "catalogue/catalogue_files.hpp"
#include "session/document.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace cleave {
namespace {

TEST_CASE("a copy of a built-in kernel keeps its place through reloading, recovery and saving") {
    const auto [pipeline, stage_name] = GENERATE(table<std::string, std::string>(
        {{"reaction", "dish"}, {"reaction", "body"}, {"average", "average"}}));
    CAPTURE(pipeline, stage_name);
    const ScratchFolder folder;
    const Catalogue catalogue = load_catalogue();
    Document document(catalogue, pipeline);
    const Chain before = document.chain();
    const std::string from = stage_named(before, stage_name)->stage->path;
    const std::string file = std::filesystem::path(from).filename().string();
    const std::string copy = folder.write(file, catalogue.read(from));

    const auto check = [&, name = stage_name](const Document& each, const std::string& ending) {
        const Chain& chain = each.chain();
        CHECK(!each.error());
        CHECK(!each.has_conflict());
        CHECK(same_arrangement(chain, before));
        CHECK(std::ranges::equal(chain.stages, before.stages, {}, &StageUse::values, &StageUse::values));
        CHECK(chain.presets.size() == before.presets.size());
        CHECK(stage_named(chain, name)->role.next == stage_named(before, name)->role.next);
        CHECK(stage_named(chain, name)->stage->path == copy);
        CHECK(stage_named(chain, name)->stage->file->text.ends_with(ending));
    };
    document.edit(edit::UseFile{from, copy});
    CHECK(document.is_modified());
    check(document, "\n");

    folder.write(file, catalogue.read(from) + "\nnot a kernel\n");
    document.reload();
    CHECK(document.error());
    folder.write(file, catalogue.read(from) + "// Mine.\n");
    document.reload();
    check(document, "// Mine.\n");

    Document recovered(catalogue, pipeline);
    recovered.restore(document.unsaved_work());
    for (Document* each : {&document, &recovered}) {
        REQUIRE(each->save(folder / "mine.toml"));
        check(Document(catalogue, folder / "mine.toml"), "// Mine.\n");
    }
}

}  // namespace
}  // namespace cleave
