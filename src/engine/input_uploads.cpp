#include "engine/input_uploads.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/image/image_view.hpp"

namespace cleave {
namespace {

/// Returns the input's image as a chain of that kind reads it: as a row, as luminance, or unchanged.
ImageHandle converted_for(const Input& input, InputKind kind) {
    const InputShape shape = shape_as(input, kind);
    if (shape.series) {
        const ImageView& table = *input.image;
        const std::vector<std::uint32_t>& rows = shape.series->rows;
        Image row{shape.size};
        for (int i = 0; i < shape.size.width; ++i)
            row.values.push_back(
                table.at(table.size.width - 1, rows.empty() ? i : static_cast<int>(rows[i])));
        return ImageHandle(std::move(row));
    }
    if (shape.size == input.image->size && (shape.format == Format::Float) == (input.image->channels == 1))
        return input.image;
    Image values = luminance(*input.image);
    values.size = shape.size;
    return ImageHandle(std::move(values));
}

}  // namespace

bool InputUploads::update(const Request& request) {
    const std::size_t count = request.inputs.size();
    const auto snapshot = request.view_settings ? request.view_settings->snapshot : ImageHandle();
    entries_.resize(count + (snapshot ? 1 : 0));
    if (snapshot && entries_.back().given != snapshot) entries_.back() = {snapshot, InputKind::Any, snapshot};

    bool changed = false;
    for (std::size_t i = 0; i < count; ++i) {
        const Input& input = request.inputs[i];
        const InputKind kind = request.kind_of_input(i);
        if (entries_[i].given == input.image && entries_[i].kind == kind) continue;
        entries_[i] = {input.image, kind, converted_for(input, kind)};
        changed = true;
    }
    return changed;
}

std::vector<ImageHandle> InputUploads::on_host() const {
    std::vector<ImageHandle> images(entries_.size());
    std::ranges::transform(entries_, images.begin(), &Entry::converted);
    return images;
}

DeviceImage InputUploads::on_device(std::size_t index, const BufferLayout& layout, bool is_spilled) {
    Entry& entry = entries_.at(index);
    for (const DeviceImage& copy : entry.copies)
        if (copy.layout == layout && (copy.spilled != nullptr) == is_spilled) return copy;
    const DeviceImage copy = is_spilled ? DeviceImage::on_host(layout) : executor_.allocate(layout);
    executor_.upload(*entry.converted, copy);
    return entry.copies.emplace_back(copy);
}

}  // namespace cleave
