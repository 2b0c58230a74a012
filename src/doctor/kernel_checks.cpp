// These checks test whether kernels compute the right pixels.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "doctor/check.hpp"
#include "reference/filters.hpp"

namespace cleave::doctor {
namespace {

/// Returns the shapes to test, each with a name for messages. A quick run tests only the device's usual
/// shape.
std::vector<std::pair<std::string, Shape>> shapes_for(const CheckContext& context) {
    if (context.is_quick) return {{"its usual shape", context.device.shape()}};
    std::vector<std::pair<std::string, Shape>> shapes;
    for (const std::string& name : context.device.shapes())
        if (!name.empty()) shapes.emplace_back("the shape " + name, shape_named(name));
    return shapes;
}

/// Checks the request's picture in every shape and variant, and returns the number of pictures checked.
int require_correct_in_all_variants(const CheckContext& context, Engine& engine, Request request,
                                    const reference::Bounds& bounds, double tolerance) {
    int pictures = 0;
    for (const auto& [name, shape] : shapes_for(context)) {
        for (const Variant& variant : request.chain.variants) {
            request.shape = shape;
            request.variant = variant.name;
            const auto prepared = engine.prepare(request);
            context.note_progress();
            const Size size = prepared->run.plan().size;
            context.require_correct(fmt::format("{} ({}) at {}x{} in {}", request.chain.name, variant.name,
                                                size.width, size.height, name),
                                    prepared->run.render({}), bounds, tolerance);
            ++pictures;
        }
    }
    return pictures;
}

Result check_field(const CheckContext& context) {
    Executor executor(context.device);
    Engine engine(context.catalogue, executor);
    Image with_holes = reference::rough_grid({120, 91});
    for (std::size_t i = 5; i < with_holes.values.size(); i += 397) with_holes.values[i] = NAN;
    std::vector<FieldCase> cases{field_case(context, with_holes, {481, 147}, 1)};
    if (!context.is_quick) {
        cases.push_back(field_case(context, reference::rough_grid({64, 36}), {259, 130}, 5));
        cases.push_back(field_case(context, reference::rough_grid({700, 400}), {131, 67}, 0));
    }
    int pictures = 0;
    for (const FieldCase& each : cases)
        pictures +=
            require_correct_in_all_variants(context, engine, each.request, each.bounds, FieldCase::tolerance);
    return passed(fmt::format("{} pictures are within half a level of the reference", pictures));
}

Result check_filters(const CheckContext& context) {
    Executor executor(context.device);
    Engine engine(context.catalogue, executor);
    const Image grid = reference::rough_grid({203, 77}), photo = copy_of(*test_picture(grid.size).image);
    const reference::Picture values(grid), colours(photo);
    constexpr Size larger{333, 187}, smaller{3, 2};
    const std::vector<std::pair<Request, reference::Picture>> cases{
        {context.request("gaussian", &grid, {}, {"sigma=2"}), reference::gaussian(values, 2)},
        {context.request("median", &grid, {}, {"radius=2"}), reference::median(values, 2)},
        {context.request("median", &grid, {}, {"radius=4"}), reference::median(values, 4)},
        {context.request("median", &photo, {}, {"radius=1"}), reference::median(colours, 1)},
        {context.request("equalize", &grid, {}, {"min=0", "max=1", "bins=256"}),
         reference::equalize(values, 256)},
        {context.request("reduce", &photo, {}, {"operation=mean"}), reference::mean_of_all(colours)},
        {context.request("dilate", &grid, {}, {"radius=3"}), reference::dilate(values, 3)},
        {context.request("average", &photo, {}, {"radius=2"}), reference::mean(colours, -2, 2, -2, 2)},
        {context.request("cubic", &photo, larger), reference::cubic(colours, larger, -0.5)},
        {context.request("cubic", &photo, smaller), reference::cubic(colours, smaller, -0.5)}};
    Strings names;
    for (const auto& [request, expected] : cases) {
        require_correct_in_all_variants(context, engine, request, {expected, expected}, 1e-4);
        if (std::ranges::count(names, request.chain.name) == 0) names.push_back(request.chain.name);
    }
    return passed(fmt::format("{} are within 0.0001 of the reference", fmt::join(names, ", ")));
}

Result check_own_kernels(const CheckContext& context) {
    const Catalogue catalogue = context.catalogue.reading_with([&](const std::string& path) {
        return context.catalogue.read(fmt::format("{}kernels/doctor/{}", built_in_prefix, path));
    });
    const CheckContext user{catalogue, context.devices, context.device};
    Executor executor(context.device);
    Engine engine(catalogue, executor,
                  std::make_shared<Preflight>(context.preflight_server, context.device,
                                              Preflight::Purpose::Background));
    const auto require_inverse = [&](const std::string& kernel, const Image& input) {
        reference::Picture expected(input);
        // Inverting leaves alpha at 0 everywhere, which the engine must then make opaque.
        for (std::size_t i = 0; i < expected.values.size(); ++i)
            expected.values[i] = input.channels == 4 && i % 4 == 3 ? 1 : 1 - expected.values[i];
        context.require_correct(kernel,
                                engine.prepare(user.request("inverse.cl:" + kernel, &input))->run.render({}),
                                expected, 1e-6);
    };
    const Image grid = reference::rough_grid({203, 77});
    require_inverse("as_stage", grid);
    require_inverse("on_buffers", grid);
    if (context.device.largest_image) require_inverse("on_images", copy_of(*test_picture(grid.size).image));
    return passed("a pixel stage and plain kernels pass their trial, and are right");
}

/// A run's first frame is timed launch by launch. Later frames may run untimed on a second queue, so they
/// need a check of their own.
Result check_later_frames(const CheckContext& context) {
    Executor executor(context.device);
    Engine engine(context.catalogue, executor);
    const Request request = context.request("reaction", nullptr, Size{192, 108});
    constexpr int frames = 12;
    const Image at_once = engine.prepare(request)->run.render({.steps = frames});
    context.note_progress();
    const auto prepared = engine.prepare(request);
    for (int frame = 1; frame < frames; ++frame) prepared->run.render({});
    context.require_correct("the last frame", prepared->run.render({}), reference::Picture(at_once), 0);
    return passed(fmt::format("a simulation's {0} steps give the same in {0} frames as in one", frames));
}

/// The demos have no reference code on the host, so the CPU device serves as the reference. Rounding can make
/// single pixels of a simulation or a path tracer differ widely, so averages over blocks are compared.
Result check_demos(const CheckContext& context) {
    if (context.cpu() == nullptr) return skipped("there is no working CPU device to compare with");
    constexpr Size size{192, 108}, blocks{16, 9};
    constexpr double tolerance = 0.03;
    Executor executor(context.device), cpu(*context.cpu());
    for (const std::string& demo : context.catalogue.demo_names()) {
        const auto blocks_on = [&](Executor& device) {
            Request request = context.request(demo, nullptr, size);
            request.sink = Sink::Rgba8Buffer;
            const Image picture =
                Engine(context.catalogue, device).prepare(request)->run.render({.steps = 2});
            context.note_progress();
            return reference::cubic(reference::Picture(picture), blocks, -0.5);
        };
        const reference::Picture seen = blocks_on(executor);
        context.require_correct(demo + ", shrunk", {blocks, 4, 0, {seen.values.begin(), seen.values.end()}},
                                blocks_on(cpu), tolerance);
    }
    return passed("each looks as it does on the CPU device");
}

}  // namespace

std::vector<Check> kernel_checks() {
    return {{"pixels of field", true, check_field},
            {"pixels of filters", false, check_filters},
            {"pixels of your own kernels", false, check_own_kernels},
            {"pixels of later frames", false, check_later_frames},
            {"pixels of the demos", false, check_demos}};
}

}  // namespace cleave::doctor
