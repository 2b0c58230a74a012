#pragma once

#include <cstdlib>

#include "catalogue/catalogue_files.hpp"
#include "core/thread_pool.hpp"
#include "engine/engine.hpp"
#include "lessons/lesson.hpp"
#include "reference/reference.hpp"
#include "startup/drivers.hpp"
#include "support/catch.hpp"

namespace cleave {

/// An EngineFixture has an engine on the device that CLEAVE_TEST_DEVICE names, or else on the default device.
struct EngineFixture {
    ThreadPool pool;
    Catalogue catalogue = load_catalogue({lesson_extension()});
    Executor executor{choose_device(start_drivers(), std::getenv("CLEAVE_TEST_DEVICE") != nullptr
                                                         ? std::getenv("CLEAVE_TEST_DEVICE")
                                                         : "")};
    Engine engine{catalogue, executor};

    Request request(const std::string& pipeline, const Image& input, std::optional<Size> size,
                    const Strings& settings = {}) const {
        Request result{with_inputs(catalogue.open(pipeline), 1), {{"input", ImageHandle(input)}}};
        result.sizing.exact = size;
        for (const std::string& setting : settings) apply_setting(result.chain, setting);
        return result;
    }

    /// A fallback from lanes would give the right picture, and so hide a fault of the compiler.
    Image render(const Request& wanted) {
        const auto prepared = engine.prepare(wanted);
        for (const Diagnostic& warning : prepared->warnings)
            REQUIRE_THAT(warning.message, !says("vector form"));
        return prepared->run.render({}, wanted.stop);
    }

    /// Returns the shapes among `shapes` that the device can run. The CPU shapes need more private memory
    /// than a GPU has.
    Strings supported_shapes(Strings shapes = shape_names()) const {
        const Strings allowed = executor.device().shapes();
        std::erase_if(shapes, [&](const std::string& shape) { return !find_name(allowed, shape); });
        return shapes;
    }

    /// Checks the picture of every variant in each of the shapes that suit the device.
    void check_variants_and_shapes(Request wanted, const reference::Bounds& bounds, double tolerance,
                                   const Strings& shapes = shape_names()) {
        for (const std::string& shape : supported_shapes(shapes)) {
            for (const Variant& variant : wanted.chain.variants) {
                wanted.shape = shape_named(shape);
                wanted.variant = variant.name;
                CAPTURE(shape, variant.name);
                CHECK(reference::first_wrong(render(wanted), bounds, tolerance).value_or("right") == "right");
            }
        }
    }
};

/// This is the error of rounding a mean to 8 bits, which is half a level. The documented tolerance is two
/// levels.
inline constexpr double rounding = 0.51 / 255;

}  // namespace cleave
