#include <cmath>
#include <semaphore>

#include "core/error.hpp"
#include "core/numbered_name.hpp"
#include "files/image_files.hpp"
#include "media/video/clip_writer.hpp"
#include "media/video/playback.hpp"
#include "media/video/probe_output.hpp"

using namespace cleave;

namespace {

/// A source of one-pixel frames whose value is the frame number. The test limits how many may be decoded.
class CountingSource : public FrameSource {
public:
    CountingSource(int count, int allowed) : gate(allowed) {
        size = {1, 1};
        packing.channels = 1;
        frames = count;
        timing.rate = {10, 1};
    }

    std::unique_ptr<FrameStream> frames_from(int first) const override {
        return std::make_unique<Stream>(*this, first);
    }

    mutable std::counting_semaphore<> gate;
    mutable std::atomic<int> asked = 0;
    int broken_at = -1;

private:
    struct Stream : FrameStream {
        Stream(const CountingSource& of, int first) : frame_source(of), position(first) {}

        std::optional<Frame> next() override {
            ++frame_source.asked;
            while (!frame_source.gate.try_acquire()) {
                if (is_cancelled) throw Error("cancelled");
                std::this_thread::yield();
            }
            if (position == frame_source.broken_at) throw Error("broken");
            if (!frame_source.is_live() && position == frame_source.frames) return std::nullopt;
            return Frame::of({{1, 1}, 1, 0, {static_cast<float>(position++)}});
        }

        void cancel() override { is_cancelled = true; }

        const CountingSource& frame_source;
        int position;
        std::atomic<bool> is_cancelled = false;
    };
};

constexpr int freely = 1'000'000;

int number_of(const Frame& frame) {
    return static_cast<int>(*static_cast<const float*>(frame.pixels.get()));
}

/// Polls as a paused window does, until the frame for that time arrives.
Frame settled(Playback& playback, double seconds) {
    std::optional<Frame> shown;
    do {
        if (const auto frame = playback.frame_at(seconds)) shown = frame;
        std::this_thread::yield();
    } while (playback.frame_source().is_live() ? !shown : playback.is_behind());
    REQUIRE(shown);
    return *shown;
}

}  // namespace

TEST_CASE("playback plays, loops, and seeks both ways") {
    Playback playback(std::make_shared<CountingSource>(1000, freely));
    CHECK(playback.seconds() == 100);
    for (const auto& [seconds, frame] : std::vector<std::pair<double, int>>{{0, 0},
                                                                            {0.1, 1},
                                                                            {0.75, 7},
                                                                            {60, 600},
                                                                            {0.3, 3},
                                                                            {99.9, 999},
                                                                            {100, 0},
                                                                            {100.2, 2},
                                                                            {350, 500}}) {
        CHECK(number_of(settled(playback, seconds)) == frame);
        CHECK(playback.frame() == frame);
        CHECK(!playback.frame_at(seconds));
    }
}

TEST_CASE("playback waits neither for a stalled decoder nor for its end") {
    Playback playback(std::make_shared<CountingSource>(1000, 0));
    for (const double seconds : {0.0, 50.0, 1.0}) CHECK(!playback.frame_at(seconds));
    CHECK(playback.is_behind());
}

TEST_CASE("a live source gives its newest frame and drops the rest") {
    const auto camera = std::make_shared<CountingSource>(0, 50);
    Playback playback(camera);
    while (camera->asked <= 50) std::this_thread::yield();
    CHECK(number_of(settled(playback, 0)) == 49);
    CHECK(!playback.frame_at(0));
}

TEST_CASE("a failure comes once, after the frames before it, and a seek clears it") {
    const auto frame_source = std::make_shared<CountingSource>(10, freely);
    frame_source->broken_at = 3;
    Playback playback(frame_source);
    CHECK_THROWS_WITH(settled(playback, 0.5), "broken");
    CHECK(playback.frame() == 2);
    CHECK(!playback.frame_at(0.5));
    CHECK(!playback.is_behind());
    while (!playback.frame_at(0)) std::this_thread::yield();
    CHECK(playback.frame() == 0);
}

TEST_CASE("a numbered name knows its own files, even with a digit after the number") {
    CHECK(NumberedName("f%d6.png").number_in("f76.png") == 7);
    CHECK(NumberedName("f%04d.png").number_in("f0012.png") == 12);
    CHECK(!NumberedName("f%04d.png").number_in("f12.png"));
    CHECK(!NumberedName("f%d.png").number_in("f"));
    CHECK(!NumberedName("100%done.mp4").is_numbered());
}

TEST_CASE("an index tells a steady rate from a varying one") {
    const Ratio millisecond{1, 1000}, television{30000, 1001};
    const VideoIndex steady("-33,1,__\n0,1,K_\n100,500,__\n33,1,__,\n\n67,1,__\n133,1,_D\n");
    CHECK(steady.last_duration == 500);
    CHECK(steady.stamps == std::vector<std::int64_t>{0, 33, 67, 100});
    CHECK(steady.timing(millisecond, television).rate.under == 1001);
    CHECK(steady.timing(millisecond, Ratio{60, 1}).rate.value() == 30);

    const FrameTiming varying =
        VideoIndex("500,10,K_\n510,390,__\n900,N/A,__\n").timing(millisecond, television);
    CHECK(varying.seconds_at(2) == Approx(0.4));
    CHECK(varying.frame_at(0.39) == 1);
    CHECK(varying.frame_at(0.4) == 2);

    const VideoIndex untimed("N/A,N/A,K_\nN/A,N/A,__\n");
    CHECK(untimed.frames == 2);
    CHECK(untimed.stamps.empty());
}

TEST_CASE("a clip that is written plays back, and one that is abandoned leaves nothing") {
    const ScratchFolder folder;
    const Clip clip{.size = {32, 16},
                    .timing = {{25, 1}},
                    .format = nearest_format({.planes = {.model = Planes::Model::Rgb}}, {.size = {32, 16}},
                                             OutputFormat::Mp4, {})};
    for (const std::string name : {"kept.mp4", "abandoned.mp4"}) {
        ClipWriter writer(folder / name, clip);
        for (int level = 20; level < 220; level += 2) {
            const Frame frame = Frame::blank(writer.size(), writer.packing());
            std::ranges::fill(frame.bytes(), std::byte{128});
            std::ranges::fill(frame.bytes().first(clip.size.area()), static_cast<std::byte>(level));
            writer.add(frame);
        }
        if (name == "kept.mp4") writer.finish();
    }
    CHECK(folder.names() == std::set<std::string>{"kept.mp4"});

    Playback playback(open_media(folder / "kept.mp4").frame_source);
    CHECK(playback.seconds() == 4);
    for (const int frame : {90, 10, 110})
        CHECK(std::abs(static_cast<int>(settled(playback, frame / 25.0).bytes()[0]) -
                       (20 + frame % 100 * 2)) <= 1);
}

TEST_CASE("the synthetic camera is live") {
    const OpenedMedia camera = open_camera("test");
    CHECK(camera.frame_source->is_live());
    Playback playback(camera.frame_source);
    CHECK(settled(playback, 0).size == camera.first.image.size);
    const int first = playback.frame();
    settled(playback, 0);
    CHECK(playback.frame() > first);
}
