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

struct Workplace {
    Document edited(const std::string& name, double radius) const {
        Document document(catalogue, folder.write(name, one_average));
        document.edit(edit::Set{"average", "radius", radius});
        return document;
    }

    Strings offered() const {
        const UnsavedWorkStore recovery(records);
        return names_of(recovery.offers(), [](const UnsavedWorkStore::Offer& offer) {
            return std::filesystem::path(offer.work.pipeline).filename().string();
        });
    }

    /// Files' times come from a coarse clock, so this writes until the one is newer than the other.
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
    const Workplace place;
    const Document a = place.edited("a.toml", 2), b = place.edited("b.toml", 3),
                   c = place.edited("c.toml", 4);
    UnsavedWorkStore(place.records).keep({&a, &b}, {});
    {
        UnsavedWorkStore alive(place.records);
        alive.keep({&c}, {});
        CHECK(place.offered() == Strings{"b.toml", "a.toml"});
    }
    // The process that wrote them has an id that is in use, as it is this one.
    CHECK(place.offered() == Strings{"c.toml", "b.toml", "a.toml"});
    UnsavedWorkStore(place.records).discard(1);
    CHECK(place.offered() == Strings{"c.toml", "a.toml"});
    UnsavedWorkStore(place.records).discard(std::nullopt);
    CHECK(std::filesystem::is_empty(place.records));
}

TEST_CASE("a slider on a built-in pipeline is work too") {
    const Workplace place;
    Document lost(place.catalogue, "field"), found(place.catalogue, "field");
    lost.edit(edit::Set{"average", "radius", 7.0});
    UnsavedWorkStore(place.records).keep({&lost}, {});
    found.restore(UnsavedWorkStore(place.records).offers().at(0).work);
    CHECK(same_chain(found.chain(), lost.chain()));
}

TEST_CASE("work with no base opens, and is a clash if the file has changed since") {
    const Workplace place;
    const std::string path = place.folder.write("a.toml", one_average);
    const auto record = place.folder.write("unsaved/1-1.json", "");
    Workplace::write_after(
        record,
        fmt::format(R"({{"format": 1, "process": 1, "inputs": [], "chains": [{{"pipeline": "{}",
                               "text": "format = 1\n[[stage]]\nuse = 'average'\nparams = {{ radius = 7 }}\n"}}]}})",
                    path),
        path);
    const bool is_changed = GENERATE(false, true);
    if (is_changed)
        Workplace::write_after(path, fmt::format("{}[[stage]]\nuse = 'sobel'\n", one_average), record);

    Document document(place.catalogue, path);
    document.restore(UnsavedWorkStore(place.records).offers().at(0).work);
    CHECK(document.chain().stages.size() == (is_changed ? 2 : 1));
    CHECK(document.clashes().size() == (is_changed ? 2 : 0));
    document.settle(MergeSide::Mine);
    CHECK(document.save(path));
    CHECK(read_user_text(path) == fmt::format("{}params = {{ radius = 7 }}\n", one_average));
}

}  // namespace
}  // namespace cleave
