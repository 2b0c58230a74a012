// These tests cover the parts of exploring that need no device.

#include "engine/test_card.hpp"
#include "preview/edit_check.hpp"
#include "preview/gallery.hpp"
#include "preview/graph_layout.hpp"
#include "preview/stage_offers.hpp"
#include "preview/sweep.hpp"
#include "support/scratch_folder.hpp"
#include "unit/memory_catalogue.hpp"

namespace cleave {
namespace {

Thumbnail thumbnail_from(const Image& image) {
    return thumbnail_of(image.size, [&](int top, int count) {
        return cropped(image, {0, top, {image.size.width, count}});
    });
}

TEST_CASE("a thumbnail is the mean of the picture, in which transparent pixels have no colour") {
    Image stripes{{1280, 700}, 4};
    for (std::size_t i = 0; i < stripes.size.area(); ++i)
        stripes.values.insert(stripes.values.end(),
                              {i % 2 == 0 ? 1.0f : 0, i % 2 == 0 ? 0 : 1.0f, 0.2f, i % 2 == 0 ? 0.8f : 0});
    const Thumbnail thumbnail = thumbnail_from(stripes);
    CHECK(thumbnail.size == Size{320, 175});
    std::vector<std::uint8_t> expected;
    while (expected.size() < thumbnail.rgba.size()) expected.insert(expected.end(), {255, 0, 51, 102});
    CHECK((thumbnail.rgba == expected));

    const Size size = GENERATE(Size{1, 1}, Size{5001, 1}, Size{1, 777}, Size{333, 999});
    const Thumbnail white = thumbnail_from({size, 4, 0, std::vector<float>(4 * size.area(), 1)});
    CHECK(std::ranges::count(white.rgba, 255) == std::ssize(white.rgba));
    CHECK(white.rgba.size() == 4 * white.size.area());
}

TEST_CASE("a profile has the true value of one pixel for each step") {
    const Size size{900, 700};
    Image grid{size};
    for (std::size_t i = 0; i < size.area(); ++i) grid.values.push_back(static_cast<float>(i));
    const PictureLine line{PicturePoint::centre_of({890, 3}, size), PicturePoint::centre_of({10, 699}, size)};
    const LineProfile profile =
        profile_of(line, size, {1e9, 0.5}, [&](Rect part) { return cropped(grid, part); });
    REQUIRE(profile.pixels.size() == 881);
    CHECK(profile.pixels.back() == PixelPosition{10, 699});
    for (std::size_t i = 0; i < profile.pixels.size(); ++i)
        REQUIRE(profile.channels.at(0).at(i) ==
                1e9 + 0.5 * grid.at(profile.pixels[i].x, profile.pixels[i].y));
    CHECK(profile.csv().starts_with("x,y,value\n890,3,1000001795\n889,4,1000002244.5\n"));
}

TEST_CASE("a sweep has distinct, readable values that the parameter accepts") {
    const Chain chain = chain_from(
        "format = 1\nstage = [{use = 'median'}, {use = 'guided'}, {use = 'threshold'}, {use = 'scale'}, "
        "{use = 'average', params.radius = '@median.radius'}]");
    const auto texts = [&](const ParameterAddress& address, int count) {
        return strings_of(values_of(usual_sweep(chain, address, count), chain),
                          [](const Value& value) { return to_text(value); });
    };
    CHECK(texts({"median", "radius"}, 16) == Strings{"0", "1", "2", "3", "4", "5", "6", "7"});
    CHECK(texts({"guided", "epsilon"}, 3) == Strings{"1e-06", "0.001", "1"});
    CHECK(texts({"threshold", "level"}, 3) == Strings{"10%", "50%", "90%"});
    CHECK(texts({"threshold", "invert"}, 5) == Strings{"off", "on"});
    CHECK(texts({"scale", "gain"}, 3) == Strings{"0.25", "1", "1.75"});
    CHECK(!can_sweep(chain, {"average", "radius"}));
}

TEST_CASE("no box of a graph hides another, or a wire") {
    const Chain chain = with_inputs(catalogue_with_chain().open(GENERATE("fluid", "series", "borders")), 0);
    const GraphLayout layout = lay_out_graph(chain, 0, 100, 10);
    for (const StageUse& use : chain.stages) {
        for (const std::string& input : use.inputs) {
            const GraphLayout::Box& source = layout.boxes.at(layout.index_of(input));
            const std::size_t column = layout.boxes.at(layout.index_of(use.name)).column;
            CHECK((source.column < column && column <= source.column + source.lanes.size() + 1));
        }
    }
    for (const GraphLayout::Box& box : layout.boxes) {
        const auto covers = [&](float y) { return y >= box.top && y <= box.top + 100; };
        CHECK(box.top + 100 <= layout.height);
        for (const GraphLayout::Box& other : layout.boxes) {
            if (&other != &box && other.column == box.column) REQUIRE(!covers(other.top));
            if (other.column < box.column && box.column <= other.column + other.lanes.size())
                REQUIRE(!covers(other.lanes[box.column - other.column - 1]));
        }
    }
}

TEST_CASE("a wire is refused if it makes a loop, or a chain that does not run") {
    const Catalogue catalogue = catalogue_with_chain(
        "format = 1\nstage = [{use = 'currents', next = 'scale'}, {use = 'scale'}, {use = 'average'}, {use = "
        "'fill'}]");
    const Chain chain = catalogue.open("chain.toml");
    const EditCheck check{chain, {chain}};
    CHECK(check.why_not(edit::Rewire{"average", 0, "fill"}, catalogue).empty());
    CHECK_THAT(check.why_not(edit::Rewire{"scale", 0, "average"}, catalogue), says("loop"));
    CHECK_THAT(check.why_not(edit::Rewire{"scale", 0, "fill"}, catalogue), says("must be alike"));
}

TEST_CASE("the search finds stages by name and by description, and the user's own first") {
    const ScratchFolder folder;
    folder.write("soft.cl", "//@ about = 'My own blur'\n");
    folder.write("broken.cl", "//@ about = \n");
    const auto offers = stage_offers(catalogue_with_chain(), folder / "chain.toml");
    const auto found = [&](const std::string& query) {
        return strings_of(matching_offers(offers, query), [&](std::size_t i) { return offers[i].name; });
    };
    CHECK(found("").size() == offers.size());
    CHECK(found("BLUR").front() == "soft.cl");
    CHECK(found("gaussian").front() == "gaussian");
    CHECK(found("edges thin") == Strings{"canny"});
    CHECK(std::ranges::count(offers, "", &StageOffer::about) == 0);
}

TEST_CASE("every built-in name has a sample for the gallery") {
    const Catalogue catalogue = catalogue_with_chain();
    const Strings names = gallery_names(catalogue);
    CHECK(find_name(names, "starter:filter.cl"));
    for (const std::string& name : names) {
        CAPTURE(name);
        CHECK_NOTHROW(graph_of(gallery_scene(catalogue, name).request, catalogue));
    }
    CHECK_THROWS_WITH(gallery_scene(catalogue, "shift.cl"), says("unknown built-in name"));
}

TEST_CASE("the gallery's cache gives back what it was given, unless the file is damaged") {
    const ScratchFolder folder;
    const Thumbnail card = thumbnail_from(copy_of(*test_card({96, 54}).image));
    GalleryCache(folder.path()).store("starter:filter.cl", card);
    const GalleryCache cache(folder.path());
    REQUIRE(cache.load("starter:filter.cl"));
    CHECK((cache.load("starter:filter.cl")->rgba == card.rgba));
    CHECK(!cache.load("starter:filter.toml"));
    folder.write(std::filesystem::path(*folder.names().begin()) / "starter-filter-cl.png", "damaged");
    CHECK(!cache.load("starter:filter.cl"));
}

}  // namespace
}  // namespace cleave
