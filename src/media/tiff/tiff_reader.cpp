#include "media/decoding.hpp"
#include "media/metadata/orientation.hpp"
#include "media/tiff/tiff.hpp"
#include "media/tiff/tiff_calibration.hpp"
#include "media/tiff/tiff_metadata.hpp"
#include "media/tiff/tiff_page.hpp"
#include "media/tiff/tiff_stack.hpp"

namespace cleave {
namespace {

struct Page {
    std::uint64_t offset;
    Size size;
};

PageFormat format_of_page(const TiffHandle& tiff) {
    return {checked_size(tiff.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                         tiff.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH)),
            tiff.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
            tiff.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE};
}

/// Lists the pages, except those marked as overviews or masks. The list ends at the first damaged page.
std::vector<Page> pages_of(TiffHandle& tiff) {
    std::vector<Page> pages;
    do {
        const bool is_overview_or_mask =
            (tiff.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
        if (pages.empty() || !is_overview_or_mask)
            pages.push_back({TIFFCurrentDirOffset(tiff.get()),
                             {static_cast<int>(tiff.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH)),
                              static_cast<int>(tiff.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH))}});
        if (pages.size() > max_planes) throw Error("it is over the limit of {} pages", max_planes);
        tiff.clear_error();
    } while (TIFFReadDirectory(tiff.get()) != 0);
    return pages;
}

/// Throws if the pages differ in size. Much smaller pages are allowed, because some programs do not mark
/// their thumbnails.
void refuse_unlike_pages(const std::vector<Page>& pages) {
    const Size first = pages[0].size;
    for (const Page& page : pages) {
        const auto [width, height] = page.size;
        if (page.size == first || (width <= first.width / 4 && height <= first.height / 4)) continue;
        throw Error("its {} pages differ in size, as {}x{} and {}x{}; pick one with --page", pages.size(),
                    first.width, first.height, width, height);
    }
}

/// Returns the page's size in bytes if its pixels are uncompressed and contiguous, or else 0. For a very
/// large stack, ImageJ writes only the first page, with the other planes' pixels directly after it.
std::size_t raw_page_bytes(const TiffHandle& tiff) {
    if (tiff.tag<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE || TIFFIsTiled(tiff.get()) != 0)
        return 0;
    const std::size_t row = TIFFScanlineSize64(tiff.get()),
                      rows = tiff.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    return row <= max_file_bytes / std::max<std::size_t>(rows, 1) ? row * rows : 0;
}

bool has_alpha_sample(const TiffHandle& tiff) {
    std::uint16_t count = 0;
    const std::uint16_t* extras = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &extras);
    return count > 0 && extras[0] != EXTRASAMPLE_UNSPECIFIED;
}

/// Converts a stored no-data value to the form that Calibration::no_data uses.
std::optional<double> no_data_value(const TiffHandle& tiff, double stored) {
    const int bits = tiff.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    if (tiff.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_UINT || bits > 16) return NAN;
    const double share = stored / ((1 << bits) - 1);
    return share >= 0 && share <= 1 ? std::optional(share) : std::nullopt;
}

/// Returns whether a page's samples are plain numbers rather than colours. By default tifffile
/// stores any 3 or 4 planes as colours, so the axis letter is a better guide than the TIFF tags.
bool samples_are_data(const TiffHandle& tiff, char letter, const PageFormat& form, bool is_users) {
    if (letter == 'S' || tiff.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_RGB) return false;
    const bool is_usual_for_rgb = letter == 'C' && form.samples == 3 && !form.is_planar;
    return is_users || (letter != 'Q' && !is_usual_for_rgb);
}

/// Replaces the file's axis letters with those from --axes.
void rename_axes(TiffStack& stack, std::string_view letters) {
    StackLayout& layout = stack.layout;
    // Unless it is told otherwise, tifffile stores an array of H×W×2 as H pages that are 2 pixels wide.
    if (!stack.sample_axis && stack.order.empty() && layout.axes.size() >= 3 &&
        names_data(letters.substr(letters.size() - 1)))
        stack.take_pages_as_rows();
    const std::string before = letters_of(layout.axes);
    name_axes(layout.axes, letters);
    const std::string after = letters_of(layout.axes);
    const std::size_t colours = after.find('S');
    if (after.find("YX") != before.find("YX") ||
        (colours != std::string::npos && colours != stack.sample_axis))
        throw Error("--axes {} cannot move Y, X or S, which its pages have as in {}", letters, before);
    if (after.find('C') != before.find('C')) layout.channel_names = layout.colour_tables = {};
    if (stack.sample_axis) layout.sample_letter = after[*stack.sample_axis];
    if (layout.convention == StackLayout::Convention::Pages)
        layout.convention = StackLayout::Convention::ImageJ;
    layout.has_named_axes = true;
}

}  // namespace

bool is_tiff(std::string_view head) {
    using namespace std::string_view_literals;
    const std::string_view start = head.substr(0, 4);
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

TiffReader::TiffReader(const InputFile& file, const ReadOptions& options)
    // The "m" turns off memory mapping, so a file that is truncated while open gives an error instead of a
    // crash.
    : file_(file), tiff_(std::make_unique<TiffHandle>(file.descriptor(), "rm")) {
    const TiffHandle& tiff = *tiff_;
    TiffStack stack = find_stack(options.page);
    const PageFormat form = format_of_page(tiff);
    if (!options.axes.empty()) rename_axes(stack, options.axes);
    if (!stack.warning.empty()) common_.warn(stack.warning);
    layout = std::move(stack.layout);
    order_ = std::move(stack.order);
    has_rows_as_pages_ = stack.has_rows_as_pages;
    if (stack.sample_axis) {
        const Axis axis = layout.axes[*stack.sample_axis];
        if (axis.length > max_planes) throw Error("it is over the limit of {} planes", max_planes);
        const bool is_data =
            form.samples == 1 || samples_are_data(tiff, axis.letter, form, !options.axes.empty());
        if (axis.letter == data_axis && !is_data)
            throw Error("its samples are colours of another kind than RGB, so they cannot be read as data");
        divide_samples(*stack.sample_axis, is_data ? Strings(axis.length) : bands_in_page(tiff),
                       !options.channel.empty());
    }
    if (layout.frames() * layout.channels() > max_planes)
        throw Error("it is over the limit of {} planes", max_planes);

    Calibration& calibration = common_.description.calibration = read_calibration(tiff);
    if (!stack.unit.empty()) calibration.unit = stack.unit;
    if (stack.pixel_width > 0) {
        calibration.pixel_width = stack.pixel_width;
        calibration.pixel_height = stack.pixel_height;
    }
    if (tiff.tag<std::uint16_t>(TIFFTAG_ORIENTATION) >= ORIENTATION_LEFTTOP)
        std::swap(calibration.pixel_width, calibration.pixel_height);
    const auto tagged = read_no_data(tiff);
    missing_ = options.missing ? options.missing : tagged;
    // Bands cannot each have their own alpha, so their missing values need a no-data value.
    if (missing_ && (tagged || layout.has_bands)) calibration.no_data = no_data_value(tiff, *missing_);
}

TiffReader::~TiffReader() = default;

TiffStack TiffReader::find_stack(std::optional<int> wanted_page) {
    TiffHandle& tiff = *tiff_;
    const PageFormat form = format_of_page(tiff);
    const std::vector<Page> all = pages_of(tiff);
    if (tiff.has_error()) common_.warn(fmt::format("it is truncated or damaged after page {}", all.size()));
    for (const Page& page : all)
        if (page.size == form.size) pages_.push_back(page.offset);
    tiff.require(TIFFSetSubDirectory(tiff.get(), pages_[0]) != 0);
    const std::size_t raw_bytes = pages_.size() == 1 ? raw_page_bytes(tiff) : 0;
    TiffStack stack = read_stack(
        tiff, {form, pages_.size(), raw_bytes > 0 ? std::min(file_.size() / raw_bytes, max_planes) : 0});
    if (pages_.size() == all.size()) return stack;

    // If the file describes a stack, pages of other sizes are extras, such as a photograph of a slide's
    // label.
    const bool is_described = pages_.size() > 1 && stack.layout.convention != StackLayout::Convention::Pages;
    if (!is_described && wanted_page) {
        pages_.clear();
        for (const Page& page : all) pages_.push_back(page.offset);
        const std::size_t index = std::clamp<std::size_t>(*wanted_page, 1, all.size()) - 1;
        tiff.require(TIFFSetSubDirectory(tiff.get(), pages_[index]) != 0);
        return TiffStack::plain({format_of_page(tiff), pages_.size()});
    }
    if (!is_described) refuse_unlike_pages(all);
    common_.warn(
        fmt::format("left out {} page(s) of another size than the first", all.size() - pages_.size()));
    return stack;
}

/// Splits each page's samples into planes. If `bands` is empty, the samples stay together as one picture.
void TiffReader::divide_samples(std::size_t axis, const Strings& bands, bool is_one_wanted) {
    const auto place = layout.axes.begin() + static_cast<std::ptrdiff_t>(axis);
    if (bands.empty()) {
        if (place->letter == 'C') layout.channel_names.clear();
        layout.axes.erase(place);
        return;
    }
    bands_.clear();
    for (std::size_t band = 0; band < bands.size(); ++band) bands_.emplace_back(band);
    if (place->letter == 'S') {
        for (Axis& other : layout.axes)
            if (other.letter == 'C') other.letter = 'Q';
        place->letter = 'C';
        layout.channel_names = bands;
        layout.colour_tables.clear();
    }
    layout.labels.clear();
    layout.has_bands = place->letter == 'C';
    if (!layout.has_bands) {
        layout.is_planar = false;
        layout.sample_letter = 0;
    }
    if (layout.has_bands && layout.channel_names == Strings(bands.size()))
        layout.channel_names = read_band_names(*tiff_, bands.size());
    if (!layout.has_bands || bands[0].empty() || is_one_wanted) return;

    layout.picture_bands.assign(bands.begin(), std::ranges::find(bands, ""));
    bands_.erase(bands_.begin() + 1, bands_.begin() + std::ssize(layout.picture_bands));
    bands_[0].reset();
    layout.channel_names.clear();
    layout.axes.erase(place);
    layout.axes.push_back({'C', bands_.size()});
}

Image TiffReader::read_page(std::size_t page, std::optional<std::size_t> band, ToFloatConverter& to_float) {
    const bool has_page = page < pages_.size();
    tiff_->clear_error();
    tiff_->require(TIFFSetSubDirectory(tiff_->get(), pages_[has_page ? page : 0]) != 0);
    std::string stored;
    if (!has_page) {
        const std::size_t bytes = raw_page_bytes(*tiff_);
        stored = file_.read(TIFFGetStrileOffset(tiff_->get(), 0) + page * bytes, bytes);
        require_bytes(std::max<std::size_t>(bytes, 1), stored.size());
    }
    if (std::exchange(last_page_, page) != page) {
        last_pixels_.clear();
    } else if (has_page && bands_.size() > 2 && last_pixels_.empty()) {
        last_pixels_ = interleaved_pixels(*tiff_);
    }
    return upright(decode_page(*tiff_, band, to_float, has_page ? last_pixels_ : stored),
                   tiff_->tag<std::uint16_t>(TIFFTAG_ORIENTATION));
}

Image TiffReader::read_rows(std::size_t first_page, std::size_t band, ToFloatConverter& to_float) {
    Image image{checked_size(layout.length_of('X'), layout.length_of('Y'))};
    for (int y = 0; y < image.size.height; ++y) {
        const Image row = read_page(first_page + y, {}, to_float);
        if (row.size != Size{static_cast<int>(bands_.size()), image.size.width})
            throw Error("its pages differ in their size");
        image.depth = row.depth;
        for (int x = 0; x < image.size.width; ++x) image.values.push_back(row.at(static_cast<int>(band), x));
    }
    return image;
}

DecodedImage TiffReader::read(std::size_t plane, const StoredNumbers& numbers) {
    const std::size_t page = order_.empty() ? plane / bands_.size() : order_.at(plane / bands_.size());
    const auto band = bands_[plane % bands_.size()];
    DecodedImage decoded = common_;
    ToFloatConverter to_float(missing_, numbers);
    decoded.image = has_rows_as_pages_ ? read_rows(page * layout.length_of('Y'), band.value_or(0), to_float)
                                       : read_page(page, band, to_float);
    if (numbers.is_shifted() && decoded.image.channels == 4 && has_alpha_sample(*tiff_)) {
        std::vector<float>& values = decoded.image.values;
        for (std::size_t i = 3; i < values.size(); i += 4)
            values[i] = static_cast<float>(numbers.stored(values[i]));
    }
    decoded.description.calibration.size = decoded.image.size;
    read_colour_and_metadata(*tiff_, file_, decoded);
    to_float.report(decoded);
    return decoded;
}

}  // namespace cleave
