#include "show/cache_warmer.hpp"

#include <fmt/format.h>

namespace cleave {
namespace {

constexpr double timeout_ms = 120'000;

Strings command_for(const std::string& program, const PlaylistItem& item, const Device& device, Size size) {
    Strings command{program, "bench", "--frames=1", fmt::format("--device={}", device.index),
                    fmt::format("--size={}x{}", size.width, size.height)};
    if (!item.variant.empty()) command.push_back("--variant=" + item.variant);
    for (const Input& input : item.inputs) command.push_back("--input=" + input.name);
    command.insert(command.end(), {"--", item.document.pipeline()});
    return command;
}

}  // namespace

CacheWarmer::CacheWarmer(const std::string& program, const PlaylistItem& item, const Device& device,
                         Size size)
    : child_(command_for(program, item, device, size), {.is_background = true}) {}

// The child prints nothing until it has finished.
bool CacheWarmer::is_over() const {
    return child_.channel().is_readable({}) || running_.ms() > timeout_ms;
}

}  // namespace cleave
