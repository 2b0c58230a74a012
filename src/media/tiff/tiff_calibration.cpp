#include "media/tiff/tiff_calibration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <sstream>

#include "core/overloaded.hpp"
#include "media/metadata/xml.hpp"

namespace cleave {
namespace {

constexpr std::uint32_t pixel_scale = 33550, tie_points = 33922, transformation = 34264, geo_keys = 34735,
                        geo_numbers = 34736, geo_text = 34737, gdal_metadata = 42112, no_data = 42113;

std::string text_tag(const TiffHandle& tiff, std::uint32_t number) {
    const auto letters = tiff.array_tag<char>(number, TIFF_ASCII);
    return {letters.begin(), std::ranges::find(letters, '\0')};
}

/// Returns a GeoTIFF tag's numbers, adjusted for pixels that are `growth` times as wide and as high.
std::vector<double> regridded(std::uint32_t tag, std::vector<double> numbers, std::array<double, 2> growth) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (tag == pixel_scale && i < 2) numbers[i] *= growth.at(i);
        if (tag == tie_points && i % 6 < 2) numbers[i] /= growth.at(i % 6);
        if (tag == transformation && i % 4 < 2) numbers[i] *= growth.at(i % 4);
    }
    return numbers;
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
        keep(tag, tiff.array_tag<double>(tag, TIFF_DOUBLE));
    keep(geo_keys, tiff.array_tag<std::uint16_t>(geo_keys, TIFF_SHORT));
    keep(geo_text, text_tag(tiff, geo_text));
    return calibration;
}

std::optional<double> read_no_data(const TiffHandle& tiff) {
    const std::string text(trimmed(text_tag(tiff, no_data)));
    double value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) return std::nullopt;
    return value;
}

void write_no_data(const TiffHandle& tiff, double mark) {
    const std::string text = fmt::to_string(mark);
    tiff.set_array_tag(no_data, TIFF_ASCII, text.size(), text.c_str());
}

Strings read_band_names(const TiffHandle& tiff, std::size_t bands) {
    Strings names(bands);
    const pugi::xml_document document = parse_xml(text_tag(tiff, gdal_metadata));
    for (const pugi::xml_node item : document.child("GDALMetadata").children("Item")) {
        const std::size_t band = item.attribute("sample").as_uint();
        if (band < bands && std::string_view(item.attribute("role").as_string()) == "description")
            names[band] = item.child_value();
    }
    return names;
}

void write_band_names(const TiffHandle& tiff, const Strings& names) {
    pugi::xml_document document;
    pugi::xml_node root = document.append_child("GDALMetadata");
    for (unsigned band = 0; band < names.size(); ++band) {
        if (names[band].empty()) continue;
        pugi::xml_node item = root.append_child("Item");
        item.append_attribute("name") = "DESCRIPTION";
        item.append_attribute("sample") = band;
        item.append_attribute("role") = "description";
        item.text() = names[band].c_str();
    }
    if (root.first_child().empty()) return;
    std::ostringstream stream;
    root.print(stream);
    const std::string text = stream.str();
    tiff.set_array_tag(gdal_metadata, TIFF_ASCII, text.size(), text.c_str());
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
    }
    for (const auto& entry : calibration.georeference) {
        const std::uint32_t tag = entry.first;
        std::visit(Overloaded{[&](const std::vector<double>& numbers) {
                                  tiff.set_array_tag(tag, TIFF_DOUBLE, numbers.size(),
                                                     regridded(tag, numbers, growth).data());
                              },
                              [&](const std::vector<std::uint16_t>& keys) {
                                  tiff.set_array_tag(tag, TIFF_SHORT, keys.size(), keys.data());
                              },
                              [&](const std::string& text) {
                                  tiff.set_array_tag(tag, TIFF_ASCII, text.size(), text.c_str());
                              }},
                   entry.second);
    }
}

}  // namespace cleave
