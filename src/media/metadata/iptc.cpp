#include "media/metadata/iptc.hpp"

#include "media/pixels/byte_fields.hpp"

namespace cleave {
namespace {

/// These datasets are the codes and names of locations, and the three parts of a preview.
constexpr std::array private_datasets{26, 27, 90, 92, 95, 100, 101, 200, 201, 202};

}  // namespace

KeptIptc filter_iptc(std::string_view datasets, bool keeps_location) {
    constexpr int envelope = 1, application = 2, character_set = 90, orientation = 131;
    KeptIptc kept;
    while (datasets.size() >= 5 && datasets[0] == '\x1c') {
        const int record = number_at<std::uint8_t>(datasets, 1),
                  number = number_at<std::uint8_t>(datasets, 2);
        const std::size_t length = number_at<std::uint16_t>(datasets, 3);
        // Only a preview is long enough to need the extended length format, and it comes last.
        if (length > INT16_MAX || 5 + length > datasets.size()) break;
        const bool is_kept = record == application && number != orientation &&
                             (keeps_location || std::ranges::count(private_datasets, number) == 0);
        if (is_kept || (record == envelope && number == character_set))
            kept.datasets += datasets.substr(0, 5 + length);
        if (is_kept && number != 0) {
            std::string& value = kept.values[number];
            value.append(value.empty() ? "" : "; ").append(datasets.substr(5, length));
        }
        datasets.remove_prefix(5 + length);
    }
    if (kept.values.empty()) return {};
    return kept;
}

std::string_view photoshop_resource(std::string_view block, PhotoshopResource wanted) {
    while (block.starts_with("8BIM")) {
        // The length follows a padded name.
        const std::size_t length_at = 6 + (number_at<std::uint8_t>(block, 6) + 2U) / 2 * 2;
        const std::size_t length = number_at<std::uint32_t>(block, length_at);
        if (number_at<std::uint16_t>(block, 4) == static_cast<int>(wanted))
            return part_at(block, length_at + 4, length);
        block = part_at(block, length_at + 4 + length + length % 2);
    }
    return {};
}

std::string photoshop_block(std::string_view datasets) {
    std::string block = "8BIM" + number_bytes(static_cast<int>(PhotoshopResource::Iptc), 2) +
                        number_bytes(0, 2) + number_bytes(datasets.size(), 4);
    return block.append(datasets).append(datasets.size() % 2, '\0');
}

}  // namespace cleave
