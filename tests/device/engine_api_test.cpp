// These tests cover the engine as another program would call it.

#include "device/engine_fixture.hpp"
#include "engine/job.hpp"
#include "support/scratch_folder.hpp"

namespace cleave {
namespace {

/// Returns the error that `work` throws.
Error error_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error;
    }
    throw std::logic_error("nothing was thrown");
}

Request request_for_array(const EngineFixture& fixture, const std::string& pipeline, const ImageView& array,
                          Strings settings = {}) {
    return load_job(
               {.pipeline = pipeline, .inputs = {borrowed_input(array)}, .settings = std::move(settings)},
               fixture.catalogue)
        .request;
}

TEST_CASE("an array that is changed in place is uploaded and measured again") {
    EngineFixture fixture;
    std::array<float, 3> values{10, 20, 30};
    const ImageView array(values.data(), SampleType::Float32, {3, 1}, 1);
    const Strings automatic{"min=auto", "max=auto"};
    CHECK(fixture.render(request_for_array(fixture, "levels", array, automatic)).at(1, 0) == Approx(0.5));
    values = {10, 20, 50};
    CHECK(fixture.render(request_for_array(fixture, "levels", array, automatic)).at(1, 0) == Approx(0.25));
}

TEST_CASE("a part of a larger array, and an array of bytes, reach the device as they are") {
    EngineFixture fixture;
    const Image grid = reference::rough_grid({40, 20});
    const Rect area{3, 5, {17, 9}};
    CHECK(fixture.render(request_for_array(fixture, "copy", ImageView(grid).part(area))).values ==
          cropped(grid, area).values);
    const std::array<std::uint8_t, 3> rgb{255, 51, 0};
    CHECK(fixture.render(request_for_array(fixture, "copy", {rgb.data(), SampleType::UInt8, {1, 1}, 3}))
              .values == std::vector<float>{1, 0.2f, 0, 1});
}

TEST_CASE("an error has its file and line as data, even when it comes from the preflight's child") {
    EngineFixture fixture;
    const ScratchFolder folder;
    const Image grid = reference::rough_grid({8, 8});
    const std::string chain = folder.write("chain.toml", "format = 1\n[[stage]]\nuse = 'copy'\ncolour = 3\n");
    const Error in_chain = error_of([&] { request_for_array(fixture, chain, grid); });
    CHECK(in_chain.location() == SourceLocation{chain, 4});
    CHECK(in_chain.message().starts_with("unknown key 'colour'"));

    const std::string kernel =
        folder.write("k.cl", "stage float k(Image in, int x, int y) {\n    return missing;\n}\n");
    Engine with_preflight(fixture.catalogue, fixture.executor,
                          preflight_for(Strings{CLEAVE_PROGRAM, "trial"}, fixture.executor.device()));
    for (Engine* engine : {&fixture.engine, &with_preflight}) {
        const Error in_kernel = error_of([&] { engine->render(request_for_array(fixture, kernel, grid)); });
        CHECK(in_kernel.location() == SourceLocation{kernel, 2, 12});
        CHECK(in_kernel.message() == "use of undeclared identifier 'missing'");
    }
}

TEST_CASE("a change of value or size writes no kernel again") {
    EngineFixture fixture;
    Request request = fixture.request(CLEAVE_FIXTURES "/diamond.toml", copy_of(*test_picture({45, 23}).image),
                                      std::nullopt);
    Request field = fixture.request("field", reference::rough_grid({8, 8}), Size{64, 64});
    for (const Request* each : {&request, &field}) fixture.engine.prepare(*each);
    const std::size_t written = fixture.engine.code().sources_written();
    CHECK(written >= 4);
    request.inputs[0] = test_picture({50, 30});
    apply_setting(field.chain, "radius=5");
    for (const Request* each : {&request, &field}) fixture.engine.prepare(*each);
    CHECK(fixture.engine.code().sources_written() == written);
}

TEST_CASE("once a loop's other kernels are built, no number of turns needs a new one") {
    EngineFixture fixture;
    const ScratchFolder folder;
    const auto file = folder.write("mean.cl", R"(//@ repeat = "turns"
        stage float mean(Image in, int x, int y, int turns /* = 1 [1, 20] */) {
            return 0.5f * (value_at(in, x - 1, y) + value_at(in, x, y + 1));
        })");
    Request request = fixture.request(file, reference::rough_grid({45, 23}), std::nullopt);
    const auto prepared = fixture.engine.prepare(request);
    const std::size_t at_first = fixture.engine.code().sources_written();
    fixture.engine.build_other_loop_kernels(request, *prepared);
    const std::size_t written = fixture.engine.code().sources_written();
    CHECK(written > at_first);
    for (const int turns : {2, 4, 7, 20}) {
        apply_setting(request.chain, fmt::format("turns={}", turns));
        fixture.engine.prepare(request);
    }
    CHECK(fixture.engine.code().sources_written() == written);
}

TEST_CASE("the window shows a grid's filter with the kernel that measured its range") {
    EngineFixture fixture;
    const ScratchFolder folder;
    const auto file = folder.write("half.cl", "stage float half_of(Image in) { return 0.5f; }");
    Request request = fixture.request(file, reference::rough_grid({45, 23}), std::nullopt);
    const auto native = fixture.engine.prepare(request)->run.plan().users_code();
    request.sink = Sink::Rgba8Buffer;
    request.view_settings.emplace();
    CHECK(fixture.engine.prepare(request)->run.plan().users_code() == native);
}

TEST_CASE("a live value can drive a radius, but not a size") {
    EngineFixture fixture;
    const Image grid = reference::rough_grid({67, 31});
    for (const std::string& shape : fixture.supported_shapes({"cpu", "gpu"})) {
        Request live = fixture.request("median", grid, std::nullopt, {"radius=@button"});
        live.shape = shape_named(shape);
        for (const int button : {1, 2}) {
            Request fixed = live;
            apply_setting(fixed.chain, fmt::format("radius={}", button));
            CHECK(fixture.engine.render(live, {.pointer = {.button = button}}).values ==
                  fixture.render(fixed).values);
        }
    }
    const ScratchFolder folder;
    const std::string chain =
        folder.write("c.toml", "format = 1\n[[stage]]\nuse = 'median'\nsize = ['radius + 1', 4]\n");
    CHECK_THROWS_WITH(fixture.render(fixture.request(chain, grid, std::nullopt, {"radius=@button"})),
                      says("median.radius cannot follow @button"));
}

TEST_CASE("a footprint may follow a live value that has no bounds") {
    EngineFixture fixture;
    const ScratchFolder folder;
    const Image grid = reference::rough_grid({80, 4});
    const std::string kernel = folder.write("shift.cl",
                                            "stage Pixel shift(Image in, int x, int y, float r) {\n"
                                            "    return at(in, x + (int)(2 * r), y);\n}\n");
    const Image shifted = fixture.render(request_for_array(fixture, kernel, grid, {"r=@aspect"}));
    for (const int x : {0, 39, 40, 79}) CHECK(shifted.at(x, 2) == grid.at(std::min(x + 40, 79), 2));
}

TEST_CASE("a feed changes an input while the simulation that reads it goes on") {
    EngineFixture fixture;
    const ScratchFolder folder;
    folder.write("zero.cl", "stage float zero(int x, int y) { return 0; }\n");
    folder.write("sum.cl",
                 "stage float sum(Image a, Image b, int x, int y) { return at(a, x, y) + at(b, x, y); }\n");
    const std::string chain =
        folder.write("total.toml",
                     "format = 1\n"
                     "[[stage]]\nname = 'total'\nuse = 'zero.cl'\ninputs = []\nsize = [2, 1]\nnext = 'sum'\n"
                     "[[stage]]\nuse = 'sum.cl'\ninputs = ['total', 'input']\n");
    Image image = reference::rough_grid({2, 1});
    image.values = {1, 2};
    const auto prepared = fixture.engine.prepare(request_for_array(fixture, chain, image));
    CHECK(prepared->run.render({}).values == std::vector<float>{1, 2});

    Image next = copy_of(image);
    next.values = {10, 20};
    const Frame frame = Frame::of(std::move(next));
    FrameFeed feed(fixture.executor, fixture.catalogue, prepared->run, 0, frame);
    feed.put(frame);
    CHECK(prepared->run.render({.frame = 1}).values == std::vector<float>{11, 22});
}

}  // namespace
}  // namespace cleave
