#include "media/tiff_calibration.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "core/names.hpp"
#include "core/overloaded.hpp"

namespace cleave {
namespace {

constexpr std::uint32_t pixel_scale = 33550, tie_points = 33922, transformation = 34264, geo_keys = 34735,
                        geo_numbers = 34736, geo_text = 34737, no_data = 42113;

/// libtiff has no names for these tags, so it hands each over as a counted array of whatever type it found.
template <typename Element>
std::vector<Element> array_tag(const TiffHandle& tiff, std::uint32_t number, TIFFDataType type) {
    const TIFFField* field = TIFFFindField(tiff.get(), number, type);
    if (field == nullptr) return {};
    const Element* first = nullptr;
    std::uint32_t count = 0;
    if (TIFFFieldPassCount(field) == 0) {
        if (type == TIFF_ASCII && TIFFGetField(tiff.get(), number, &first) != 0)
            count = static_cast<std::uint32_t>(std::strlen(reinterpret_cast<const char*>(first)));
    } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        TIFFGetField(tiff.get(), number, &count, &first);
    } else if (std::uint16_t short_count = 0; TIFFGetField(tiff.get(), number, &short_count, &first) != 0) {
        count = short_count;
    }
    return first != nullptr ? std::vector<Element>(first, first + count) : std::vector<Element>{};
}

std::string text_tag(const TiffHandle& tiff, std::uint32_t number) {
    const auto letters = array_tag<char>(tiff, number, TIFF_ASCII);
    return {letters.begin(), std::ranges::find(letters, '\0')};
}

/// A GeoTIFF's numbers, for pixels that are `growth` times as wide and as high.
std::vector<double> regridded(std::uint32_t tag, std::vector<double> numbers, std::array<double, 2> growth) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (tag == pixel_scale && i < 2) numbers[i] *= growth.at(i);
        if (tag == tie_points && i % 6 < 2) numbers[i] /= growth.at(i % 6);
        if (tag == transformation && i % 4 < 2) numbers[i] *= growth.at(i % 4);
    }
    return numbers;
}

void write_tag(const TiffHandle& tiff, std::uint32_t number, TIFFDataType type, std::size_t count,
               const void* values) {
    const bool is_counted = type != TIFF_ASCII;
    const TIFFFieldInfo field{number,        TIFF_VARIABLE,
                              TIFF_VARIABLE, type,
                              FIELD_CUSTOM,  1,
                              is_counted,    const_cast<char*>("GeoTIFF")};
    TIFFMergeFieldInfo(tiff.get(), &field, 1);
    if (is_counted) {
        TIFFSetField(tiff.get(), number, static_cast<int>(count), values);
    } else {
        TIFFSetField(tiff.get(), number, values);
    }
}

}  // namespace

Calibration read_calibration(const TiffHandle& tiff) {
    Calibration calibration;
    const double across = tiff.tag<float>(TIFFTAG_XRESOLUTION), down = tiff.tag<float>(TIFFTAG_YRESOLUTION);
    if (across > 0 && down > 0) {
        const auto unit = tiff.tag<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
        calibration.pixel_width = 1 / across;
        calibration.pixel_height = 1 / down;
        calibration.unit = unit == RESUNIT_INCH ? "inch" : unit == RESUNIT_CENTIMETER ? "cm" : "";
    }
    const auto keep = [&](std::uint32_t tag, auto values) {
        if (!values.empty() && values.size() <= UINT16_MAX) calibration.georeference[tag] = std::move(values);
    };
    for (const std::uint32_t tag : {pixel_scale, tie_points, transformation, geo_numbers})
        keep(tag, array_tag<double>(tiff, tag, TIFF_DOUBLE));
    keep(geo_keys, array_tag<std::uint16_t>(tiff, geo_keys, TIFF_SHORT));
    keep(geo_text, text_tag(tiff, geo_text));
    return calibration;
}

std::optional<double> read_no_data(const TiffHandle& tiff) {
    const std::string text(trimmed(text_tag(tiff, no_data)));
    double value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) return std::nullopt;
    return value;
}

void write_calibration(const TiffHandle& tiff, const Calibration& calibration, Size size) {
    const std::array growth{static_cast<double>(calibration.size.width) / size.width,
                            static_cast<double>(calibration.size.height) / size.height};
    if (calibration.pixel_width > 0 && calibration.pixel_height > 0) {
        const std::string& unit = calibration.unit;
        const int standard_unit = unit == "inch" ? RESUNIT_INCH
                                  : unit == "cm" ? RESUNIT_CENTIMETER
                                                 : RESUNIT_NONE;
        TIFFSetField(tiff.get(), TIFFTAG_XRESOLUTION, 1 / (calibration.pixel_width * growth[0]));
        TIFFSetField(tiff.get(), TIFFTAG_YRESOLUTION, 1 / (calibration.pixel_height * growth[1]));
        TIFFSetField(tiff.get(), TIFFTAG_RESOLUTIONUNIT, standard_unit);
        if (standard_unit == RESUNIT_NONE && !unit.empty())
            TIFFSetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, ("ImageJ=1.11a\nunit=" + unit + "\n").c_str());
    }
    for (const auto& entry : calibration.georeference) {
        const std::uint32_t tag = entry.first;
        std::visit(Overloaded{[&](const std::vector<double>& numbers) {
                                  write_tag(tiff, tag, TIFF_DOUBLE, numbers.size(),
                                            regridded(tag, numbers, growth).data());
                              },
                              [&](const std::vector<std::uint16_t>& keys) {
                                  write_tag(tiff, tag, TIFF_SHORT, keys.size(), keys.data());
                              },
                              [&](const std::string& text) {
                                  write_tag(tiff, tag, TIFF_ASCII, text.size(), text.c_str());
                              }},
                   entry.second);
    }
}

}  // namespace cleave
