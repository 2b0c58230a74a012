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

/// An engine on the device that CLEAVE_TEST_DEVICE names, or else the default one.
struct Rig {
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

    Image render(const Request& wanted) { return engine.render(wanted); }

    /// Those of the shapes that the device can run: a CPU's need more private memory than a GPU has.
    Strings suitable(Strings shapes = shape_names()) const {
        const Strings allowed = executor.device().shapes();
        std::erase_if(shapes, [&](const std::string& shape) { return !find_name(allowed, shape); });
        return shapes;
    }

    /// Checks the picture of every variant in each of the shapes that suit the device.
    void check_all_ways(Request wanted, const reference::Bounds& bounds, double tolerance,
                        const Strings& shapes = shape_names()) {
        for (const std::string& shape : suitable(shapes)) {
            for (const Variant& variant : wanted.chain.variants) {
                wanted.shape = shape_named(shape);
                wanted.variant = variant.name;
                CAPTURE(shape, variant.name);
                CHECK(reference::first_wrong(render(wanted), bounds, tolerance).value_or("right") == "right");
            }
        }
    }
};

/// Rounding a mean to 8 bits costs half a level. The contract allows two.
inline constexpr double rounding = 0.51 / 255;

}  // namespace cleave
