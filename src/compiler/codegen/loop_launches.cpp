#include "compiler/codegen/loop_launches.hpp"

#include <algorithm>

#include "plan/pixel_access.hpp"

namespace cleave {
namespace {

/// These kernels often have nothing to do, so they get few work-groups, each of which loops over many rows.
Launch launch_over_rows(KernelCall call, const LaunchContext& context, Size size) {
    const bool is_for_cpu = context.options.shape.device_class == DeviceClass::Cpu;
    const Extent group{is_for_cpu ? 1 : std::min<std::size_t>(128, context.options.max_group_size), 1};
    call.cover({group[0], std::min<std::size_t>(size.height, is_for_cpu ? 16 : 512)}, group);
    call.grouping.fixed_because = "it runs as a few work-groups";
    return {std::move(call)};
}

KernelSource until_kernels(const LaunchContext& context, const BufferLayout& test) {
    return context.code.engine_kernel("#define DEFINE_TEST " + access_definition("test", test), "until.cl");
}

}  // namespace

Launch stop_test_launch(const LaunchContext& context, const BufferSlot& test, const Loop& loop) {
    const Size size = test.layout.size;
    return launch_over_rows({{"test_for_stop", until_kernels(context, test.layout)},
                             {argument::Buffer{test.index}, test.layout.pitch(), size.width, size.height,
                              argument::Buffer{loop.unfinished_turns.value()}, argument::Turn{}}},
                            context, size);
}

Launch keeping_launch(const LaunchContext& context, const BufferSlot& from, const BufferSlot& to,
                      const Loop& loop) {
    const auto words =
        static_cast<int>(from.layout.pitch() * from.layout.bytes_per_pixel() / sizeof(std::uint32_t));
    Launch launch = launch_over_rows(
        {{"keep_if_last", until_kernels(context, {})},
         {argument::Buffer{from.index}, argument::Buffer{to.index}, words, from.layout.size.height,
          argument::Buffer{loop.unfinished_turns.value()}, argument::Turn{}, loop.turns}},
        context, from.layout.size);
    launch.written = {to.index};
    return launch;
}

}  // namespace cleave
