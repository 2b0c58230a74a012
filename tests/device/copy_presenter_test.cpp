// These tests cover copying frames to an OpenGL texture.

#include "device/engine_fixture.hpp"
#include "display/gl_context.hpp"
#include "interop/presenter.hpp"

namespace cleave {
namespace {

TEST_CASE("all the ways of copying put the same pixels in the texture, at changing sizes") {
    EngineFixture fixture;
    const auto gl = make_offscreen_context(false);
    for (const CopyMethod method : {CopyMethod::Map, CopyMethod::PixelBuffer, CopyMethod::Pinned}) {
        const auto presenter = make_copy_presenter(fixture.executor, method);
        CHECK(presenter->front() == nullptr);
        for (const Size size : {Size{101, 57}, Size{101, 57}, Size{1, 1}, Size{640, 33}}) {
            Request request = fixture.request("field", reference::rough_grid({20, 10}), size);
            request.sink = presenter->sink();
            const auto prepared = fixture.engine.prepare(request);
            CHECK((presenter->render(prepared->run, {}).values == fixture.render(request).values));
        }
    }
}

}  // namespace
}  // namespace cleave
