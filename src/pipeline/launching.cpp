#include "pipeline/launching.hpp"

#include <fmt/format.h>

namespace cleave {

void read_launching(const Fields& fields, const Pass& pass, Launching& launching) {
    for (const std::string_view key : {"work_size", "group_size", "buffers", "clear", "slices", "in_place"})
        if (fields.find(key) != nullptr && !pass.is_plain())
            fail_at(fields.require(key),
                    fmt::format("'{}' is for plain kernels; the engine launches a pixel stage", key));
    if (auto size = fields.pair("work_size")) launching.work_size = std::move(size);
    if (auto size = fields.pair("group_size")) launching.group_size = std::move(size);
    if (const auto clear = fields.flag("clear")) launching.clear = clear;
    if (const auto slices = fields.flag("slices")) launching.slices = slices;
    if (const auto in_place = fields.flag("in_place")) launching.in_place = in_place;
    const toml::node* buffers = fields.find("buffers");
    if (buffers == nullptr) return;
    if (!buffers->is_table())
        fail_at(*buffers, R"('buffers' takes each one's number of elements, as { tile = "18 * 18" })");
    const Names names = names_of(pass.scratch, &Pass::Scratch::name);
    for (const auto& [key, count] : *buffers->as_table()) {
        const auto known = find_name(names, key.str());
        if (!known) fail_at(count, unknown_name("buffer", key.str(), names));
        launching.buffers[names[*known]] = expression_of(count, key.str());
    }
}

}  // namespace cleave
