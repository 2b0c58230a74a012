// These tests cover shrinking and slicing in the GPU shapes.

#include "device/engine_fixture.hpp"

namespace cleave {
namespace {

Image translucent_noise(Size size) {
    Image picture{size, 4, 0, reference::rough_grid({4 * size.width, size.height}).values};
    for (std::size_t i = 0; i < size.area(); ++i)
        picture.values[4 * i + 3] = 1 - static_cast<float>(i * 37 % 256) / 512;
    return picture;
}

TEST_CASE("a GPU shrinks to the reference's pixels with one part for each output, and with many", "[slow]") {
    EngineFixture fixture;
    const std::vector<std::pair<Size, Size>> sizes{
        {{80, 80}, {10, 10}}, {{81, 83}, {10, 10}}, {{700, 523}, {1, 1}},  {{523, 700}, {2, 3}},
        {{2100, 3}, {7, 20}}, {{3, 2100}, {20, 7}}, {{40, 300}, {40, 11}}, {{9001, 2}, {1, 1}}};
    for (const auto& [from, to] : sizes) {
        for (const Image& picture : {reference::rough_grid(from), translucent_noise(from)}) {
            for (const double a : {-0.5, -2.0}) {
                CAPTURE(from.width, from.height, picture.channels, a);
                const reference::Picture shrunk = reference::cubic(reference::Picture(picture), to, a);
                fixture.check_variants_and_shapes(
                    fixture.request("cubic", picture, to, {fmt::format("a={}", a)}), {shrunk, shrunk},
                    picture.channels == 1 ? 2e-6 : 1e-5, {"gpu", "gpu-generated"});
            }
        }
    }
}

TEST_CASE("a GPU's tuned kernels give the same pixels in slices as whole") {
    EngineFixture fixture;
    // The grid is so narrow and tall that even a large GPU's first slice covers only part of it.
    const Image grid = reference::rough_grid({5, 70'000});
    for (const auto& [pipeline, variant] :
         {std::pair{"field", "split"}, {"field", "fused"}, {"median", ""}}) {
        Request request = fixture.request(pipeline, grid, grid.size);
        request.shape = shape_named("gpu");
        request.variant = variant;
        const auto sliced = fixture.engine.prepare(request), whole = fixture.engine.prepare(request);
        const Image picture = sliced->run.render({});  // A launch that has not been timed yet is sliced.
        Timings timings = sliced->run.empty_timings(variant, 1);
        sliced->run.record(timings);
        for (const KernelTimings& kernel : timings.kernels) CHECK(kernel.slices > 1);

        for (std::size_t i = 0; i < whole->run.plan().launches.size(); ++i) whole->run.launch(i, {});
        CHECK((fixture.executor.download(whole->run.result()).values == picture.values));
    }
}

}  // namespace
}  // namespace cleave
