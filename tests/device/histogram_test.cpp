// These tests cover the histogram kernel.

#include <algorithm>
#include <cmath>

#include "device/engine_fixture.hpp"
#include "runtime/pixel_statistics.hpp"

namespace cleave {
namespace {

TEST_CASE("a histogram counts each finite value once, in the right bin of its channel") {
    EngineFixture fixture;
    constexpr std::size_t bins = 128;
    for (const Size size : {Size{3, 1}, Size{1, 5003}, Size{5003, 1}, Size{331, 207}}) {
        for (const int channels : {1, 4}) {
            CAPTURE(size.width, size.height, channels);
            Image picture{size, channels, 0, std::vector<float>(channels * size.area())};
            // Every value lies in the middle of a bin, except for the two ends of the range.
            for (std::size_t i = 0; i < picture.values.size(); ++i)
                picture.values[i] = i % 97 == 1 ? INFINITY : static_cast<float>(i * i % 127) + 0.5f;
            picture.values[0] = 0;
            picture.values[picture.values.size() - channels] = bins;

            std::vector<std::vector<std::uint64_t>> counts(std::min(channels, 3),
                                                           std::vector<std::uint64_t>(bins));
            double sum = 0, counted = 0;
            for (std::size_t i = 0; i < picture.values.size(); ++i) {
                if (i % channels == 3 || std::isinf(picture.values[i])) continue;
                ++counts[i % channels][std::min(static_cast<std::size_t>(picture.values[i]), bins - 1)];
                sum += picture.values[i];
                ++counted;
            }

            const DeviceImage image =
                fixture.executor.allocate({size, channels == 1 ? Format::Float : Format::Float4});
            fixture.executor.upload(picture, image);
            const Histogram histogram = measure_histogram(fixture.executor, fixture.catalogue, image);
            CHECK(histogram.range == Range{0, bins});
            CHECK((histogram.counts == counts));
            CHECK(histogram.mean == Approx(sum / counted));
        }
    }
}

}  // namespace
}  // namespace cleave
