#include <cstdint>
#include <span>
#include <stop_token>
#include <utility>
#include <vector>

#include "compiler/codegen/launches.hpp"
#include "core/error.hpp"
#include "profiler/footprint/subgraph.hpp"

namespace cleave {
namespace {

Pixels marked_in(const DeviceImage& marks, Size picture, const Executor& executor) {
    std::vector<std::uint8_t> bytes(picture.area());
    executor.queue().enqueueReadBuffer(marks.buffer, CL_TRUE, 0, bytes.size(), bytes.data());
    Pixels pixels;
    for (std::uint32_t i = 0; i < bytes.size(); ++i)
        if (bytes[i] != 0) pixels.push_back(i);
    return pixels;
}

}  // namespace

// The plan's buffers are the inputs, followed by a mask for each input with one byte per pixel.
FindSources tracing_finder(Engine& engine, Subgraph subgraph, const FrameInputs& frame_inputs) {
    const std::size_t inputs = subgraph.sources.size();
    Plan base_plan{.size = subgraph.graph.back().size};
    // One work-item makes all the reads for a pixel. `cubic` reads 16 input pixels for each one that the
    // output pixel covers, so a stage that shrinks a picture greatly runs for too long.
    constexpr std::size_t max_shrink_factor = 16384;
    if (!engine.executor().device().is_cpu() && inputs > 0 &&
        subgraph.graph[0].size.area() / base_plan.size.area() > max_shrink_factor)
        throw Error(
            "'{}' shrinks its picture too far to be traced on a GPU, which could freeze; use a CPU device",
            subgraph.graph.back().name);
    for (const Node& input : std::span(subgraph.graph).first(inputs))
        base_plan.buffers.push_back({{input.size, input.format}, input.input_index()});
    for (const Node& input : std::span(subgraph.graph).first(inputs))
        base_plan.buffers.push_back(
            {{{static_cast<int>(input.size.area() / sizeof(float)) + 1, 1}, Format::Float, Storage::Packed}});
    return [&engine, frame_inputs, inputs, base_plan,
            buffers = buffers_for(base_plan, subgraph, engine.executor()),
            graph = std::move(subgraph.graph)](const Pixels& wanted, const std::stop_token& stop) {
        Executor& executor = engine.executor();
        const PlanOptions options{.shape = shape_named("gpu-generated"),
                                  .max_group_size = executor.device().max_group_size};
        LaunchContext context{.graph = graph,
                              .code = engine.code(),
                              .options = options,
                              .nodes = {inputs},
                              .tracing = LaunchContext::Tracing{}};
        for (const std::uint32_t pixel : wanted) {
            const auto width = static_cast<std::uint32_t>(base_plan.size.width);
            context.tracing->pixels.words.insert(context.tracing->pixels.words.end(),
                                                 {pixel % width, pixel / width});
        }
        for (std::size_t i = 0; i < inputs; ++i) {
            context.slots[i] = {i, base_plan.buffers[i].layout};
            context.tracing->marks[i] = inputs + i;
            executor.clear(buffers[inputs + i]);
        }
        Plan plan = base_plan;
        plan.launches.push_back({generated_call(context)});
        PlanRunner run(executor, std::move(plan), buffers);
        run.enqueue(frame_inputs, nullptr, stop);
        run.finish();
        SourcePixels sources;
        for (std::size_t i = 0; i < inputs; ++i)
            sources.pixels.push_back(marked_in(buffers[inputs + i], graph[i].size, executor));
        return sources;
    };
}

}  // namespace cleave
