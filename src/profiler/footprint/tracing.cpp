#include "compiler/codegen/launches.hpp"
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

// The plan's buffers are the inputs, and then a byte of marks for each pixel of each.
FindSources by_tracing(Engine& engine, Subgraph subgraph, const FrameInputs& frame_inputs) {
    const std::size_t inputs = subgraph.sources.size();
    Plan blank{.size = subgraph.graph.back().size};
    // One work-item makes all of a pixel's reads, and `cubic` reads 16 times its share of a picture.
    constexpr std::size_t most_share = 16384;
    if (!engine.executor().device().is_cpu() && inputs > 0 &&
        subgraph.graph[0].size.area() / blank.size.area() > most_share)
        throw Error(
            "'{}' shrinks its picture too far to be traced on a GPU, which could freeze; use a CPU device",
            subgraph.graph.back().name);
    for (const Node& input : std::span(subgraph.graph).first(inputs))
        blank.buffers.push_back({{input.size, input.format}, input.input_index()});
    for (const Node& input : std::span(subgraph.graph).first(inputs))
        blank.buffers.push_back(
            {{{static_cast<int>(input.size.area() / sizeof(float)) + 1, 1}, Format::Float, Storage::Packed}});
    return [&engine, frame_inputs, inputs, blank, buffers = buffers_for(blank, subgraph, engine.executor()),
            graph = std::move(subgraph.graph)](const Pixels& wanted, const std::stop_token& stop) {
        Executor& executor = engine.executor();
        const PlanOptions options{.shape = shape_named("gpu-generated"),
                                  .max_group_size = executor.device().max_group_size};
        LaunchContext site{.graph = graph,
                           .code = engine.code(),
                           .options = options,
                           .nodes = {inputs},
                           .tracing = LaunchContext::Tracing{}};
        for (const std::uint32_t pixel : wanted) {
            const auto width = static_cast<std::uint32_t>(blank.size.width);
            site.tracing->pixels.words.insert(site.tracing->pixels.words.end(),
                                              {pixel % width, pixel / width});
        }
        for (std::size_t i = 0; i < inputs; ++i) {
            site.slots[i] = {i, blank.buffers[i].layout};
            site.tracing->marks[i] = inputs + i;
            executor.clear(buffers[inputs + i]);
        }
        Plan plan = blank;
        plan.launches.push_back({generated_call(site)});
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
