// These tests compare previews with the pictures that the engine renders at full size.

#include "device/engine_fixture.hpp"
#include "engine/test_card.hpp"
#include "preview/gallery.hpp"

namespace cleave {
namespace {

struct PreviewFixture : EngineFixture {
    Previewer previewer{catalogue, executor.device(), nullptr};

    Request chain_request(const std::string& text, std::vector<Input> inputs = {}) const {
        Request result{with_inputs(catalogue.parse(text, CLEAVE_FIXTURES "/chain.toml"), inputs.size()),
                       std::move(inputs)};
        result.sizing.bounds = {96, 54};
        return result;
    }
};

/// Returns the greatest difference, in levels, between a thumbnail and one of that picture.
int levels_between(const Thumbnail& thumbnail, const Image& picture) {
    const Thumbnail expected = thumbnail_of(picture.size, [&](int top, int count) {
        return cropped(picture, {0, top, {picture.size.width, count}});
    });
    REQUIRE(thumbnail.size == expected.size);
    int greatest = 0;
    for (std::size_t i = 0; i < expected.rgba.size(); ++i)
        greatest = std::max(greatest, std::abs(thumbnail.rgba[i] - expected.rgba[i]));
    return greatest;
}

TEST_CASE_METHOD(PreviewFixture, "previews show the full-size picture, with each set of values") {
    Request blurred = chain_request("format = 1\nstage = [{use = 'average'}]", {test_card({1000, 600})});
    for (const double radius : {2, 12}) {
        blurred.chain.stages[0].values[0] = radius;
        const Image full = render(blurred);
        CHECK(levels_between(*previewer.thumbnail({blurred}, std::nullopt, {}), full) <= 1);
        CHECK(levels_between(*previewer.thumbnail({blurred}, PicturePoint{1, 0}, {}),
                             cropped(full, {872, 0, {128, 72}})) <= 1);
        const LineProfile profile = previewer.profile({blurred}, {{0.1, 0.9}, {0.8, 0.1}}, {});
        for (std::size_t i = 0; i < profile.pixels.size(); ++i)
            REQUIRE(profile.channels.at(1).at(i) == full.at(profile.pixels[i].x, profile.pixels[i].y, 1));
    }
    blurred.stage = "input";
    CHECK(levels_between(*previewer.thumbnail({blurred}, std::nullopt, {}),
                         copy_of(*blurred.inputs[0].image)) <= 1);
}

TEST_CASE_METHOD(PreviewFixture, "a preview has the frames that its picture looks back on") {
    const Request late =
        chain_request("format = 1\nstage = [{use = 'currents'}, {use = 'copy', inputs = 'currents[-3]'}]");
    Request early = late;
    early.stage = "currents";
    const auto values_at = [&](const Request& wanted, std::uint32_t frame) {
        return previewer.profile({wanted, frame / 60.0, frame}, {}, {}).channels.at(0);
    };
    CHECK_THAT(values_at(late, 120), Catch::Approx(values_at(early, 117)).margin(1e-6));
    CHECK(values_at(late, 120) != values_at(early, 120));
}

TEST_CASE_METHOD(PreviewFixture, "a preview continues a copy of a simulation") {
    const Request counter = chain_request(
        "format = 1\nstage = [{use = 'currents', next = 'scale'}, {use = 'scale', params.offset = 1}, "
        "{use = 'copy', inputs = 'currents'}]");
    const auto running = engine.prepare(counter);
    const double after_seven = running->run.render({.steps = 7}).at(3, 27);
    Scene scene{.request = counter, .copy_number = 1};
    scene.request.simulation = running->run.simulation();
    scene.request.saved = running->run.simulation()->save();
    for (const int ahead : {5, 0}) {
        scene.steps_ahead = ahead;
        CHECK(previewer.profile(scene, {}, {}).channels.at(0).at(3) == Approx(after_seven + ahead));
    }
    CHECK(running->run.render({.steps = 1}).at(3, 27) == Approx(after_seven + 1));
}

TEST_CASE_METHOD(PreviewFixture, "a cancelled preview builds nothing, and the next one works") {
    std::stop_source stop;
    stop.request_stop();
    const Scene scene = gallery_scene(catalogue, "starter:buffers.cl");
    CHECK_THROWS_AS(previewer.thumbnail(scene, std::nullopt, stop.get_token()), Cancelled);
    CHECK(previewer.thumbnail(scene, std::nullopt, {})->size == Size{320, 180});
}

TEST_CASE_METHOD(PreviewFixture, "every thumbnail of the gallery has something to see", "[slow]") {
    for (const std::string& name : gallery_names(catalogue)) {
        CAPTURE(name);
        const auto thumbnail = previewer.thumbnail(gallery_scene(catalogue, name), std::nullopt, {});
        std::set<std::uint8_t> greens;
        for (std::size_t i = 1; i < thumbnail->rgba.size(); i += 4) greens.insert(thumbnail->rgba[i]);
        CHECK(greens.size() > (name == "fill" ? 0 : 1));
    }
}

}  // namespace
}  // namespace cleave
