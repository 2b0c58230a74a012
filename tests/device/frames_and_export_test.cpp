// These tests cover inputs with several frames, and background export.

#include "device/engine_fixture.hpp"
#include "media/image_files.hpp"
#include "render/background_export.hpp"
#include "runtime/frame_packing.hpp"
#include "support/image_in.hpp"
#include "support/scratch_folder.hpp"

namespace cleave {
namespace {

/// Returns a request whose input has three frames of two pixels: 0 and 1, 0 and 2, then 0 and 4.
Request request_with_frames(const EngineFixture& fixture, const ScratchFolder& folder) {
    for (int i = 0; i < 3; ++i)
        write_image(folder / fmt::format("{}.npy", i), {{2, 1}, 1, 0, {0, static_cast<float>(1 << i)}});
    Request request = fixture.request("colormap", {}, std::nullopt, {"map=gray"});
    request.inputs = {read_input(folder / "%d.npy")};
    return request;
}

TEST_CASE("all frames of an input share one range, and measuring it leaves the first frame in place") {
    EngineFixture fixture;
    const ScratchFolder folder;
    const Request request = request_with_frames(fixture, folder);
    const auto prepared = fixture.engine.prepare(request);
    CHECK(prepared->run.render({}).at(1, 0) == Approx(0.25).margin(0.005));

    const FrameSource& frame_source = *request.inputs[0].frame_source;
    FrameFeed feed(fixture.executor, fixture.catalogue, prepared->run, 0, frame_source.example());
    feed.put(frame_source.frames_from(1)->next().value());
    CHECK(prepared->run.render({}).at(1, 0) == Approx(0.5).margin(0.005));
}

TEST_CASE("an export writes every frame at the size asked for") {
    EngineFixture fixture;
    const ScratchFolder folder;
    Request request = request_with_frames(fixture, folder);
    request.sizing.exact = Size{8, 4};
    request.sink = Sink::SharedImage;
    BackgroundExport frames(fixture.pool, fixture.catalogue, fixture.executor.device(), request,
                            {NumberedName(folder / "out%d.png")});
    CHECK(frames.take_result().files.size() == 3);
    CHECK(frames.is_done());
    CHECK(frames.progress() == 1);
    CHECK(image_in(folder / "out2.png").size == Size{8, 4});

    BackgroundExport refused(fixture.pool, fixture.catalogue, fixture.executor.device(), request,
                             {NumberedName(folder / "no/out.png")});
    CHECK_THROWS_WITH(refused.take_result(), says("does not exist"));
}

TEST_CASE("a cancelled export leaves nothing") {
    EngineFixture fixture;
    const ScratchFolder folder;
    {
        BackgroundExport endless(
            fixture.pool, fixture.catalogue, fixture.executor.device(),
            fixture.request("image", copy_of(*test_picture({16, 16}).image), std::nullopt),
            {.output = NumberedName(folder / "clip.mp4"), .frames = 100'000'000});
        while (endless.progress() == 0 && !endless.is_done()) std::this_thread::yield();
        CHECK(folder.names().size() == 1);
    }
    CHECK(folder.names().empty());
}

TEST_CASE("a still that would take hours is cancelled within its one frame") {
    EngineFixture fixture;
    const ScratchFolder folder;
    Request request{fixture.catalogue.open(CLEAVE_FIXTURES "/hours.cl")};
    request.sizing.exact = Size{16, 16384};
    {
        BackgroundExport still(fixture.pool, fixture.catalogue, fixture.executor.device(), request,
                               {NumberedName(folder / "slow.png")});
    }
    CHECK(folder.names().empty());
}

}  // namespace
}  // namespace cleave
