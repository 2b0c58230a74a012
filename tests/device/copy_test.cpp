#include "device/rig.hpp"
#include "display/gl_context.hpp"
#include "interop/presenter.hpp"

namespace cleave {
namespace {

TEST_CASE("both ways of copying put the same pixels in the texture, at changing sizes") {
    Rig rig;
    const auto gl = make_offscreen_context(false);
    for (const CopyMethod method : {CopyMethod::Map, CopyMethod::PixelBuffer}) {
        const auto presenter = make_copy_presenter(rig.executor, method);
        CHECK(presenter->front() == nullptr);
        for (const Size size : {Size{101, 57}, Size{101, 57}, Size{1, 1}, Size{640, 33}}) {
            Request request = rig.request("field", reference::rough_grid({20, 10}), size);
            request.sink = presenter->sink();
            const auto prepared = rig.engine.prepare(request);
            CHECK((presenter->render(prepared->run, {}).values == rig.render(request).values));
        }
    }
}

}  // namespace
}  // namespace cleave
