// These checks test whether frames reach OpenGL, both by sharing and by copying.

#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "display/gl_context.hpp"
#include "doctor/check.hpp"
#include "interop/gl_binding.hpp"
#include "interop/gl_connection.hpp"

namespace cleave::doctor {
namespace {

#if defined(__linux__)
constexpr std::array gl_apis{"GLX", "EGL"};
#elif defined(_WIN32)
constexpr std::array gl_apis{"WGL"};
#else
constexpr std::array gl_apis{"CGL"};
#endif

/// Returns an OpenGL context of that API, or null if this machine has none. The error is discarded, because
/// it may name the display's host.
std::unique_ptr<GlContext> open_gl(const std::string& api) {
    try {
        auto context = make_offscreen_context(api == "EGL");
        return current_gl_binding().api == api ? std::move(context) : nullptr;
    } catch (const Error&) {
        return nullptr;
    }
}

Result no_gl(const std::string& api) {
    return skipped(api == "GLX" ? "there is no X display with OpenGL 3.3" : "there is no OpenGL 3.3");
}

/// Presents several frames and checks them. Each differs from the last, so that a stale texture is noticed.
void require_correct_frames(const CheckContext& context, Executor& executor, Presenter& presenter,
                            const std::string& method) {
    Engine engine(context.catalogue, executor);
    const Image grid = reference::rough_grid({40, 23});
    for (const auto& [size, radius] :
         {std::pair{Size{256, 67}, 1}, {{256, 67}, 0}, {{256, 67}, 2}, {{131, 90}, 1}}) {
        FieldCase frame = field_case(context, grid, size, radius);
        frame.request.sink = presenter.sink();
        frame.request.variant = "fused";
        context.require_correct(method, presenter.render(engine.prepare(frame.request)->run, {}),
                                frame.bounds, FieldCase::tolerance);
    }
}

Result check_sharing(const CheckContext& context, const std::string& api) {
    if (const auto obstacle = sharing_obstacle(context.device)) return skipped(*obstacle);
    const auto gl = open_gl(api);
    if (!gl) return no_gl(api);
    if (!drives_gl(context.device)) return skipped("OpenGL draws with another device, " + gl_renderer());
    const GlConnection connection = connect_to_gl(context.device, InteropMode::Shared, context.catalogue);
    require_correct_frames(context, *connection.executor, *connection.presenter, "a shared texture");
    return passed("kernels write the right pixels into textures of " + gl_renderer());
}

Result check_copying(const CheckContext& context, const std::string& api) {
    const auto gl = open_gl(api);
    if (!gl) return no_gl(api);
    Executor executor(context.device);
    require_correct_frames(context, executor, *make_copy_presenter(executor, CopyMethod::Map),
                           "a mapped copy");
    require_correct_frames(context, executor, *make_copy_presenter(executor, CopyMethod::PixelBuffer),
                           "a copy through a pixel buffer");
    require_correct_frames(context, executor, *make_copy_presenter(executor, CopyMethod::Pinned),
                           "a copy through pinned memory");
    return passed("all three ways of copying bring the right pixels to " + gl_renderer());
}

}  // namespace

std::vector<Check> sharing_checks() {
    std::vector<Check> checks;
    for (const std::string api : gl_apis) {
        checks.push_back({"sharing on " + api, true,
                          [api](const CheckContext& context) { return check_sharing(context, api); }});
        checks.push_back({"copying on " + api, true,
                          [api](const CheckContext& context) { return check_copying(context, api); }});
    }
    return checks;
}

}  // namespace cleave::doctor
