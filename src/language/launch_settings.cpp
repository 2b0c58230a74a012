#include "language/launch_settings.hpp"

#include <fmt/format.h>

#include <string_view>

namespace cleave {

void read_launch_settings(const TomlFields& fields, const Pass& pass, LaunchSettings& launch_settings) {
    for (const std::string_view key :
         {"work_size", "work_offset", "group_size", "buffers", "clear", "slices", "in_place"})
        if (fields.find(key) != nullptr && !pass.is_plain())
            fail_at(fields.require(key),
                    fmt::format("'{}' is for plain kernels; the engine launches a pixel stage", key));
    if (auto size = fields.pair("work_size")) launch_settings.work_size = std::move(size);
    if (auto offset = fields.pair("work_offset")) launch_settings.work_offset = std::move(offset);
    if (auto size = fields.pair("group_size")) launch_settings.group_size = std::move(size);
    if (const auto clear = fields.flag("clear")) launch_settings.clear = clear;
    if (const auto slices = fields.flag("slices")) launch_settings.slices = slices;
    if (const auto in_place = fields.flag("in_place")) launch_settings.in_place = in_place;
    if (const toml::node* planes = fields.find("planes"); planes != nullptr && !planes->is_table()) {
        if (!pass.is_plain()) fail_at(*planes, "'planes' is for plain kernels");
        constexpr std::array<Extent, 3> chroma_sizes{{{2, 2}, {2, 1}, {1, 1}}};
        launch_settings.planes = chroma_sizes.at(*fields.choice("planes", {"yuv420p", "yuv422p", "yuv444p"}));
    }
    const toml::node* buffers = fields.find("buffers");
    if (buffers == nullptr) return;
    if (!buffers->is_table())
        fail_at(*buffers, R"('buffers' takes each one's number of elements, as { tile = "18 * 18" })");
    const Strings names = strings_of(pass.scratch, &Pass::Scratch::name);
    for (const auto& [key, count] : *buffers->as_table()) {
        const auto known = find_name(names, key.str());
        if (!known) fail_at(count, unknown_name("buffer", key.str(), names));
        launch_settings.buffers[names[*known]] = expression_of(count, key.str());
    }
}

}  // namespace cleave
