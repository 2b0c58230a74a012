#include <charconv>

#include "media/decoding.hpp"
#include "media/tiff/tiff_handle.hpp"
#include "media/tiff/tiff_stack.hpp"

// Reads and writes ImageJ's stack description, which is lines of key=value. Labels and colour tables are in a
// private tag. That tag starts with a header that lists each kind of entry and its count, and the entries
// follow. A second tag holds the length of the header and of each entry.
namespace cleave {
namespace {

constexpr std::uint32_t imagej_lengths_tag = 50838, imagej_entries_tag = 50839;
constexpr std::uint32_t imagej_mark = 0x494a494a, label_kind = 0x6c61626c, colour_table_kind = 0x6c757473;

class ImageJLines {
public:
    explicit ImageJLines(std::string_view text) : text_(text) {}

    std::string_view text(std::string_view key) const {
        const std::size_t at = text_.find(fmt::format("\n{}=", key));
        const std::string_view rest = at == std::string_view::npos ? "" : text_.substr(at + key.size() + 2);
        return rest.substr(0, rest.find('\n'));
    }

    template <typename Number>
    Number number(std::string_view key, Number absent) const {
        const std::string_view value = text(key);
        std::from_chars(value.data(), value.data() + value.size(), absent);
        return absent;
    }

    std::size_t count(std::string_view key, std::size_t absent = 1) const {
        return std::clamp<std::size_t>(number(key, absent), 1, max_planes + 1);
    }

private:
    std::string_view text_;
};

/// Returns the axes that the description gives, or nothing if the plane count is not a multiple of the
/// channel count.
std::optional<std::vector<Axis>> imagej_axes(const ImageJLines& lines, std::size_t planes,
                                             std::size_t samples) {
    const std::size_t frames = lines.count("frames"), slices = lines.count("slices");
    std::size_t channels = lines.count("channels");
    // The channels are the colours of one page.
    if (channels == samples && frames * slices == planes) channels = 1;
    if (planes % channels != 0) return std::nullopt;
    std::vector<Axis> axes{{'T', frames}, {'Z', slices}, {'C', channels}};
    const std::string fastest_first = lower_case(lines.text("order"));
    if (frames * slices * channels != planes) {
        axes = {{'I', planes / channels}, {'C', channels}};
    } else if (std::ranges::is_permutation(fastest_first, std::string_view("czt"))) {
        std::ranges::sort(axes, std::greater{}, [&](const Axis& axis) {
            return fastest_first.find(lower_case({&axis.letter, 1}));
        });
    }
    std::erase_if(axes, [](const Axis& axis) { return axis.length == 1; });
    return axes;
}

void read_imagej_entries(const TiffHandle& tiff, std::size_t planes, StackLayout& layout) {
    const auto lengths = tiff.array_tag<std::uint32_t>(imagej_lengths_tag, TIFF_LONG);
    const auto bytes = tiff.array_tag<char>(imagej_entries_tag, TIFF_BYTE);
    const std::endian order = TIFFIsBigEndian(tiff.get()) != 0 ? std::endian::big : std::endian::little;
    if (lengths.empty() || lengths[0] < 4 || lengths[0] > bytes.size()) return;
    if (load<std::uint32_t>(bytes.data(), order) != imagej_mark) return;

    std::string_view rest(bytes.data() + lengths[0], bytes.size() - lengths[0]);
    std::size_t next = 1;
    for (std::size_t at = 4; at + 8 <= lengths[0]; at += 8) {
        const auto kind = load<std::uint32_t>(&bytes[at], order);
        for (auto left = load<std::uint32_t>(&bytes[at + 4], order); left > 0 && next < lengths.size();
             --left) {
            const std::string_view entry = rest.substr(0, lengths[next++]);
            rest.remove_prefix(entry.size());
            if (kind == colour_table_kind) layout.colour_tables.emplace_back(entry);
            if (kind != label_kind) continue;
            std::u16string& label = layout.labels.emplace_back();
            for (std::size_t i = 0; i + 1 < entry.size(); i += 2) label += load<char16_t>(&entry[i], order);
        }
    }
    if (!layout.labels.empty()) layout.labels.resize(planes);
    if (layout.colour_tables.size() != layout.channels()) layout.colour_tables.clear();
}

/// Names each channel after its first plane's label. A label of only digits is dropped, because it could be
/// mistaken for another channel's number.
Strings labelled_channels(const StackLayout& layout) {
    Strings names(layout.labels.empty() || layout.channels() == 1 ? 0 : layout.channels());
    for (std::size_t c = 0; c < names.size(); ++c)
        for (const char16_t unit : layout.labels[layout.plane_of(0, c)])
            names[c] += unit >= ' ' && unit <= '~' ? static_cast<char>(unit) : '?';
    for (std::string& name : names)
        if (name.find_first_not_of("0123456789") == std::string::npos) name.clear();
    return names;
}

void write_imagej_entries(const TiffHandle& tiff, const StackLayout& layout) {
    std::vector<std::uint32_t> header{imagej_mark}, lengths{0};
    std::string bytes;
    const auto add = [&](std::uint32_t kind, const auto& entries) {
        if (!entries.empty()) header.insert(header.end(), {kind, static_cast<std::uint32_t>(entries.size())});
        for (const auto& entry : entries) {
            lengths.push_back(static_cast<std::uint32_t>(entry.size() * sizeof entry[0]));
            bytes.append(reinterpret_cast<const char*>(entry.data()), lengths.back());
        }
    };
    add(label_kind, layout.labels);
    add(colour_table_kind, layout.colour_tables);
    if (bytes.empty()) return;
    lengths[0] = static_cast<std::uint32_t>(header.size() * sizeof header[0]);
    bytes.insert(0, reinterpret_cast<const char*>(header.data()), lengths[0]);
    tiff.set_array_tag(imagej_lengths_tag, TIFF_LONG, lengths.size(), lengths.data());
    tiff.set_array_tag(imagej_entries_tag, TIFF_BYTE, bytes.size(), bytes.data());
}

}  // namespace

TiffStack read_imagej(const TiffHandle& tiff, std::string_view description, const TiffPages& pages) {
    const ImageJLines lines(description);
    const std::size_t planes = lines.count("images", pages.count);
    const auto axes = imagej_axes(lines, planes, pages.form.samples);
    const bool fits = axes && (planes == pages.count || planes <= pages.raw_capacity);
    TiffStack stack =
        fits ? TiffStack(pages, StackLayout::Convention::ImageJ, *axes) : TiffStack::plain(pages, planes);
    stack.unit = lines.text("unit");
    if (!fits) return stack;

    StackLayout& layout = stack.layout;
    layout.has_named_axes = true;
    layout.spacing = lines.number("spacing", 0.0);
    layout.spacing_unit = lines.text(lines.text("zunit").empty() ? "unit" : "zunit");
    layout.interval = lines.number("finterval", 0.0);
    layout.interval_unit = lines.text("tunit");
    for (const std::string_view key : {"mode", "loop", "fps", "yunit"})
        if (!lines.text(key).empty()) layout.other_entries += fmt::format("{}={}\n", key, lines.text(key));
    read_imagej_entries(tiff, planes, layout);
    layout.channel_names = labelled_channels(layout);
    return stack;
}

void write_imagej(const TiffHandle& tiff, const WrittenStack& stack) {
    const StackLayout& layout = stack.layout;
    std::string text = "ImageJ=1.11a\n";
    const auto add = [&](bool is_known, std::string_view key, const auto& value) {
        if (is_known) text += fmt::format("{}={}\n", key, value);
    };
    const std::size_t planes = layout.frames() * layout.channels();
    add(planes > 1, "images", planes);
    for (const auto& [letter, key] : {std::pair{'C', "channels"}, {'Z', "slices"}, {'T', "frames"}})
        add(layout.length_of(letter) > 1, key, layout.length_of(letter));
    add(planes > layout.length_of('I'), "hyperstack", "true");
    const std::string& unit = stack.calibration.unit;
    add(!unit.empty(), "unit", unit);
    add(layout.spacing != 0, "spacing", layout.spacing);
    add(!layout.spacing_unit.empty() && layout.spacing_unit != unit, "zunit", layout.spacing_unit);
    add(layout.interval != 0, "finterval", layout.interval);
    add(!layout.interval_unit.empty(), "tunit", layout.interval_unit);
    TIFFSetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, (text + layout.other_entries).c_str());
    write_imagej_entries(tiff, layout);
}

}  // namespace cleave
