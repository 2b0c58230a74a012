// These tests cover storing and restoring unsaved work.

#include "session/unsaved_work_store.hpp"

#include <fmt/format.h>

#include "catalogue/catalogue_files.hpp"
#include "platform/file_system.hpp"
#include "platform/files.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace cleave {
namespace {

constexpr std::string_view one_average = "format = 1\n[[stage]]\nuse = 'average'\n";

struct UnsavedWorkFixture {
    Document edited(const std::string& name, double radius) const {
        Document document(catalogue, folder.write(name, one_average));
        document.edit(edit::Set{"average", "radius", radius});
        return document;
    }

    Strings offered() const {
        const UnsavedWorkStore store(records);
        return strings_of(store.offers(), [](const UnsavedWorkStore::Offer& offer) {
            return std::filesystem::path(offer.work.pipeline).filename().string();
        });
    }

    /// Writes `file` until it is newer than `other`. One write may not be enough, because file times come
    /// from a coarse clock.
    static void write_after(const std::filesystem::path& file, std::string_view text,
                            const std::filesystem::path& other) {
        do write_file(file, text);
        while (!is_older(stamp_of(other), stamp_of(file)));
    }

    ScratchFolder folder;
    std::filesystem::path records = folder / "unsaved";
    Catalogue catalogue = load_catalogue();
};

TEST_CASE("every chain of every window that has ended is offered, until it is discarded") {
    const UnsavedWorkFixture fixture;
    const Document a = fixture.edited("a.toml", 2), b = fixture.edited("b.toml", 3),
                   c = fixture.edited("c.toml", 4);
    UnsavedWorkStore(fixture.records).keep({&a, &b}, {});
    {
        UnsavedWorkStore alive(fixture.records);
        alive.keep({&c}, {});
        CHECK(fixture.offered() == Strings{"b.toml", "a.toml"});
    }
    // The records are offered even though their process id is still in use, by this process.
    CHECK(fixture.offered() == Strings{"c.toml", "b.toml", "a.toml"});
    UnsavedWorkStore(fixture.records).discard(1);
    CHECK(fixture.offered() == Strings{"c.toml", "a.toml"});
    UnsavedWorkStore(fixture.records).discard(std::nullopt);
    CHECK(std::filesystem::is_empty(fixture.records));
}

TEST_CASE("an edit to a built-in pipeline is kept as unsaved work") {
    const UnsavedWorkFixture fixture;
    Document lost(fixture.catalogue, "field"), found(fixture.catalogue, "field");
    lost.edit(edit::Set{"average", "radius", 7.0});
    UnsavedWorkStore(fixture.records).keep({&lost}, {});
    found.restore(UnsavedWorkStore(fixture.records).offers().at(0).work);
    CHECK(same_chain(found.chain(), lost.chain()));
}

TEST_CASE("work with no base opens, and is a clash if the file has changed since") {
    const UnsavedWorkFixture fixture;
    const std::string path = fixture.folder.write("a.toml", one_average);
    const auto record = fixture.folder.write("unsaved/1-1.json", "");
    UnsavedWorkFixture::write_after(
        record,
        fmt::format(R"({{"format": 1, "process": 1, "inputs": [], "chains": [{{"pipeline": "{}",
                               "text": "format = 1\n[[stage]]\nuse = 'average'\nparams = {{ radius = 7 }}\n"}}]}})",
                    path),
        path);
    const bool is_changed = GENERATE(false, true);
    if (is_changed)
        UnsavedWorkFixture::write_after(path, fmt::format("{}[[stage]]\nuse = 'sobel'\n", one_average),
                                        record);

    Document document(fixture.catalogue, path);
    document.restore(UnsavedWorkStore(fixture.records).offers().at(0).work);
    CHECK(document.chain().stages.size() == (is_changed ? 2 : 1));
    CHECK(document.conflicts().size() == (is_changed ? 2 : 0));
    document.resolve_conflicts(MergeSide::Mine);
    CHECK(document.save(path));
    CHECK(read_user_text(path) == fmt::format("{}params = {{ radius = 7 }}\n", one_average));
}

}  // namespace
}  // namespace cleave
