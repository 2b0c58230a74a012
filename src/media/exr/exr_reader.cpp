#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>

#include <Iex.h>

#include "media/decoding.hpp"
#include "media/exr/exr.hpp"
#include "media/exr/exr_attributes.hpp"
#include "media/exr/exr_layers.hpp"
#include "media/pixels/alpha.hpp"

namespace cleave {
namespace {

/// Adapts an InputFile for OpenEXR, so that the library reads only the bytes that it needs.
class ExrStream : public Imf::IStream {
public:
    explicit ExrStream(const InputFile& file) : Imf::IStream(""), file_(file) {}

    using Imf::IStream::read;
    bool read(char* into, int count) override {
        const std::string bytes = position_ <= file_.size() ? file_.read(position_, count) : "";
        if (std::ssize(bytes) < count) throw Iex::InputExc("Early end of file.");
        position_ += bytes.copy(into, count);
        return position_ < file_.size();
    }
    std::uint64_t tellg() override { return position_; }
    void seekg(std::uint64_t position) override { position_ = position; }

private:
    const InputFile& file_;
    std::uint64_t position_ = 0;
};

Size window_size(const Imath::Box2i& window) {
    const auto length = [](std::int64_t first, std::int64_t last) {
        return std::max<std::int64_t>(0, last - first + 1);
    };
    return checked_size(length(window.min.x, window.max.x), length(window.min.y, window.max.y));
}

/// OpenEXR allocates tables as large as the first header states, so this checks that size before the file is
/// opened.
void check_first_exr_header(const InputFile& file) {
    ExrStream stream(file);
    std::array<char, 8> start{};
    stream.read(start.data(), start.size());
    int version = load<std::int32_t>(&start[4], std::endian::little);
    Imf::Header header;
    header.readFrom(stream, version);
    window_size(header.dataWindow());
}

std::vector<ExrPart> parts_of(const Imf::MultiPartInputFile& exr) {
    std::vector<ExrPart> parts(exr.parts());
    for (int i = 0; i < exr.parts(); ++i) {
        const Imf::Header& header = exr.header(i);
        if (exr.parts() > 1) parts[i].name = header.name();
        parts[i].is_marked_as_numbers = is_exr_marked_as_numbers(header);
        for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
            parts[i].channels.emplace_back(channel.name());
    }
    return parts;
}

/// If `type` is UINT, each of the image's values holds the bits of an integer.
Image read_exr_layer(Imf::MultiPartInputFile& exr, const ExrLayer& layer, Imf::PixelType type = Imf::FLOAT) {
    const Imath::Box2i window = exr.header(layer.part).dataWindow();
    const int stored = static_cast<int>(layer.channels.size());
    Image image{.size = window_size(window),
                .channels = stored == 1 || layer.is_data ? stored : 4,
                .is_data = layer.is_data};
    image.values.resize(image.size.area() * image.channels);
    const bool is_grey_with_alpha = stored == 2 && !layer.is_data;
    const std::size_t pixel_bytes = image.channels * sizeof(float);
    Imf::FrameBuffer slices;
    for (std::size_t c = 0; c < layer.channels.size(); ++c) {
        if (layer.channels[c].empty()) continue;
        slices.insert(layer.channels[c],
                      Imf::Slice::Make(type, &image.values[is_grey_with_alpha ? 3 * c : c], window,
                                       pixel_bytes, pixel_bytes * image.size.width));
    }
    Imf::InputPart part(exr, layer.part);
    part.setFrameBuffer(slices);
    part.readPixels(window.min.y, window.max.y);
    for (std::size_t i = 0; is_grey_with_alpha && i < image.values.size(); i += 4)
        image.values[i + 1] = image.values[i + 2] = image.values[i];
    return image;
}

/// Reads a file of luminance and subsampled chroma. Only the library's simple RGBA interface converts those
/// to colour.
Image read_exr_chroma(const InputFile& file) {
    ExrStream stream(file);
    Imf::RgbaInputFile exr(stream);
    const Imath::Box2i window = exr.dataWindow();
    const Size size = window_size(window);
    std::vector<Imf::Rgba> pixels(size.area());
    exr.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, size.width);
    exr.readPixels(window.min.y, window.max.y);
    return assemble_image(size, 4, 0, [&](std::size_t i) {
        const Imf::Rgba& pixel = pixels[i / 4];
        return static_cast<float>(std::array{pixel.r, pixel.g, pixel.b, pixel.a}[i % 4]);
    });
}

/// Crops or pads the image to the display window. A file may store only part of its picture (the rest is
/// zero), or an extra margin around it.
void fit_display_window(DecodedImage& decoded, const Imf::Header& header) {
    const Imath::Box2i &data = header.dataWindow(), &display = header.displayWindow();
    if (data == display) return;
    const Image& stored = decoded.image;
    Image shown{.size = window_size(display), .channels = stored.channels, .is_data = stored.is_data};
    shown.values.resize(shown.size.area() * shown.channels);
    const Imath::Box2i both({std::max(data.min.x, display.min.x), std::max(data.min.y, display.min.y)},
                            {std::min(data.max.x, display.max.x), std::min(data.max.y, display.max.y)});
    const auto place = [](const Image& image, const Imath::Box2i& window, int x, int y) {
        return (static_cast<std::size_t>(y - window.min.y) * image.size.width + (x - window.min.x)) *
               image.channels;
    };
    for (int y = both.min.y; !both.isEmpty() && y <= both.max.y; ++y) {
        std::copy_n(&stored.values[place(stored, data, both.min.x, y)],
                    (both.max.x - both.min.x + 1) * stored.channels,
                    &shown.values[place(shown, display, both.min.x, y)]);
    }
    if (both != data) decoded.note("left out the pixels beyond its display window");
    decoded.image = std::move(shown);
}

void straighten_exr_alpha(DecodedImage& decoded, bool has_alpha) {
    std::vector<float>& values = decoded.image.values;
    if (has_alpha) divide_by_alpha(decoded.image);
    for (std::size_t i = 3; !has_alpha && i < values.size(); i += 4) values[i] = 1;
    decoded.description.glows_where_clear = has_alpha;
}

bool has_rounded_ids(const Image& image, const Imf::Header& header, const ExrLayer& layer) {
    constexpr float first_doubtful = 1 << 24;
    const auto is_whole = [&](const std::string& name) {
        return !name.empty() && header.channels()[name].type == Imf::UINT;
    };
    const bool has_ids =
        layer.is_data ? std::ranges::any_of(layer.channels, is_whole) : is_whole(layer.channels[0]);
    return has_ids && std::ranges::max(image.values) >= first_doubtful;
}

/// Reads a layer of one UINT channel without rounding it.
std::shared_ptr<const ExactIntegers> read_exr_ids(Imf::MultiPartInputFile& exr, const ExrLayer& layer) {
    DecodedImage stored{read_exr_layer(exr, layer, Imf::UINT)};
    fit_display_window(stored, exr.header(layer.part));
    const std::vector<float>& words = stored.image.values;
    ExactIntegers ids{std::vector<std::uint32_t>(words.size()), false};
    std::memcpy(ids.bits.data(), words.data(), words.size() * sizeof(float));
    return std::make_shared<const ExactIntegers>(std::move(ids));
}

DecodedImage read_exr(const InputFile& file, std::string_view choice, bool as_data) {
    check_first_exr_header(file);
    ExrStream stream(file);
    Imf::MultiPartInputFile exr(stream);
    const std::vector<ExrPart> parts = parts_of(exr);
    const ExrLayer layer = choose_exr_layer(parts, choice, as_data);
    const Imf::Header& header = exr.header(layer.part);
    if (header.hasType() && Imf::isDeepData(header.type()))
        throw Error(
            "it is a deep OpenEXR file, with many samples a pixel; flatten it with oiiotool --flatten");
    window_size(header.displayWindow());

    const bool has_chroma = choice.empty() && !layer.is_data && layer.part == 0 && layer.channels[0] == "Y" &&
                            header.channels().findChannel("RY") != nullptr;
    DecodedImage decoded{has_chroma ? read_exr_chroma(file) : read_exr_layer(exr, layer)};
    fit_display_window(decoded, header);
    if (decoded.image.channels == 4 && !layer.is_data)
        straighten_exr_alpha(decoded, layer.channels.size() > 1 && !layer.channels.back().empty());

    read_exr_attributes(header, decoded);
    if (!layer.is_light) decoded.description.colour = {};
    decoded.description.numbers.has_rounded_integers = has_rounded_ids(decoded.image, header, layer);
    if (decoded.description.numbers.has_rounded_integers && decoded.image.channels == 1)
        decoded.image.integers = read_exr_ids(exr, layer);
    const auto taken = std::ssize(layer.channels) - std::ranges::count(layer.channels, "");
    if (choice.empty() && !has_chroma && (parts.size() > 1 || taken < std::ssize(parts[0].channels))) {
        decoded.note(fmt::format("took {}; --channel picks another layer or channel",
                                 layer.name.empty() ? "its main picture" : "the layer " + layer.name));
    }
    return decoded;
}

}  // namespace

bool is_exr(std::string_view head) {
    return head.starts_with("\x76\x2f\x31\x01");
}

DecodedImage decode_exr(const InputFile& file, std::string_view choice, bool as_data) {
    try {
        return read_exr(file, choice, as_data);
    } catch (const Iex::BaseExc& failure) {
        // OpenEXR's messages start by quoting the stream's name, which is empty here.
        std::string_view cause = failure.what();
        if (const std::size_t name = cause.rfind("\"\". "); name != std::string_view::npos)
            cause.remove_prefix(name + 4);
        throw Error("it is truncated, damaged, or an unsupported kind of OpenEXR ({})", cause);
    }
}

}  // namespace cleave
