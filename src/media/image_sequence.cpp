#include "media/image_sequence.hpp"

#include <cmath>
#include <deque>

#include "core/image/image_view.hpp"
#include "core/numbered_name.hpp"
#include "core/strings.hpp"
#include "media/colour/conversion.hpp"
#include "media/decoding.hpp"
#include "media/pixels/to_float.hpp"
#include "media/stack/stack.hpp"
#include "media/stack/stack_reader.hpp"
#include "media/still_reader.hpp"

namespace cleave {
namespace {

/// Presents the first channel of a Stack as frames.
class StackFrameSource : public FrameSource {
public:
    StackFrameSource(const Image& first, std::shared_ptr<const Stack> stack, Strings paths)
        : stack_(std::move(stack)) {
        files = std::move(paths);
        size = first.size;
        packing = {Packing::Samples::Float, first.channels, {}, first.is_data};
        frames = static_cast<int>(stack_->layout.frames());
    }

    std::unique_ptr<FrameStream> frames_from(int first) const override {
        return std::make_unique<Stream>(*this, first);
    }

private:
    struct Stream : FrameStream {
        Stream(const StackFrameSource& of, int first) : sequence(of), position(first) {}

        std::optional<Frame> next() override {
            if (position >= sequence.frames) return std::nullopt;
            return Frame::of(sequence.stack_->read(position++, 0));
        }

        const StackFrameSource& sequence;
        int position;
    };

    std::shared_ptr<const Stack> stack_;
};

/// The properties of the first frame, which every other frame must match.
struct FirstFrame {
    explicit FirstFrame(const DecodedImage& first)
        : size(first.image.size),
          channels(first.image.channels),
          depth(first.image.depth),
          is_data(first.image.is_data),
          colour(first.description.colour) {}

    Size size;
    int channels, depth;
    bool is_data;
    ColourSpace colour;
};

std::string kind_of_pixels(int channels, bool is_data) {
    if (is_data) return fmt::format("{} channels of data", channels);
    return channels == 1 ? "one channel" : "colour";
}

/// Converts a frame to the first frame's colour space and channel count. Counts can differ because a frame
/// with missing values is saved with alpha, while its neighbours are not.
Image match_first_frame(DecodedImage frame, const FirstFrame& first) {
    Image image = std::move(frame.image);
    const Size size = first.size;
    const int channels = first.channels;
    if (image.is_data != first.is_data || (image.is_data && image.channels != channels))
        throw Error("it has {}, and the first frame {}", kind_of_pixels(image.channels, image.is_data),
                    kind_of_pixels(channels, first.is_data));
    // The first frame decides the output's depth, and whether the values are a picture or a grid.
    const auto kind = [](int depth) {
        return depth == 0 ? std::string("floats or wide integers") : fmt::format("{}-bit samples", depth);
    };
    if ((image.depth == 0) != (first.depth == 0) || image.depth > first.depth)
        throw Error("it has {}, and the first frame {}", kind(image.depth), kind(first.depth));
    convert_colour(image, frame.description.colour, first.colour);
    if (image.size != size)
        throw Error("it is {}x{}, and the first frame {}x{}", image.size.width, image.size.height, size.width,
                    size.height);
    if (image.channels == channels) return image;
    if (channels == 4) return in_colour(image);
    for (std::size_t i = 0; i < image.values.size(); i += 4) {
        float* pixel = &image.values[i];
        if (pixel[0] != pixel[1] || pixel[0] != pixel[2])
            throw Error("it is in colour, and the first frame grey");
        if (pixel[3] == 0) pixel[0] = NAN;
    }
    return luminance(image);
}

/// Marks the reader's notes, from index `from` on, as being about the first frame only.
void mark_notes_as_first_frame(DecodedImage& decoded, std::size_t from) {
    for (ReadNote& note : std::span(decoded.notes).subspan(from))
        if (note.kind != ReadNote::Kind::UnusedOption) note.text.insert(0, "in the first frame, ");
}

/// Caches the metadata of the most recently read files, because those frames are the next to be written.
class RecentMetadata {
public:
    void add(std::size_t frame, const Metadata& metadata) {
        constexpr std::size_t most = 32;
        const std::scoped_lock lock(mutex_);
        if (entries_.size() == most) entries_.pop_front();
        entries_.emplace_back(frame, metadata);
    }

    std::optional<Metadata> find(std::size_t frame) const {
        const std::scoped_lock lock(mutex_);
        for (const auto& [number, metadata] : entries_)
            if (number == frame) return metadata;
        return std::nullopt;
    }

private:
    mutable std::mutex mutex_;
    std::deque<std::pair<std::size_t, Metadata>> entries_;
};

void note_layout(const StackLayout& layout, DecodedImage& decoded) {
    if (!layout.picture_bands.empty()) {
        decoded.note(fmt::format(
            "its picture is in the {} channels of {}; .tif and .npy keep the others, and --channel picks one",
            layout.picture_bands[0] == "red" ? "colour" : "first two",
            layout.picture_bands.size() + layout.channels() - 1));
    } else if (layout.channels() > 1) {
        decoded.note(fmt::format("it has {} channels; --channel picks one, and the window shows the first",
                                 layout.channels()));
    }
    if (layout.frames() > 1)
        decoded.note(fmt::format("its {} pages are frames; --page picks one", layout.frames()));
}

/// Reads one file of a numbered sequence.
class NumberedFile {
public:
    NumberedFile(const std::string& path, ReadOptions options)
        : file_(path, max_file_bytes), options_(std::move(options)) {
        with_file_context("read", path, [&] {
            format_ = still_format(file_);
            if (holds_stacks(format_)) planes_.emplace(file_, options_);
            if (const std::size_t frames = layout().frames(); frames > 1)
                throw Error("it holds {} frames, and a numbered file is one; --page picks the same from each",
                            frames);
        });
    }

    StackLayout layout() const { return planes_ ? planes_->layout() : StackLayout{}; }

    DecodedImage read(std::size_t channel, std::size_t channels, const StoredNumbers& numbers,
                      bool is_first) {
        return with_file_context("read", file_.path(), [&] {
            if (layout().channels() != channels)
                throw Error("it has {} channel(s), and the first frame {}", layout().channels(), channels);
            options_.numbers = numbers;
            if (!planes_) return decode_still(file_, options_);
            DecodedImage decoded = planes_->read(0, channel, numbers);
            if (is_first) add_final_notes(format_, options_, decoded);
            return decoded;
        });
    }

private:
    InputFile file_;
    ReadOptions options_;
    std::optional<StillFormat> format_;
    std::optional<StackReader> planes_;
};

/// Every frame is plotted against the first file's x values. If another file's x values differ, this records
/// an error that only plotting reports.
void require_one_x(DecodedImage& first, const Strings& paths, const ReadOptions& options) {
    const auto series = first.description.series;
    if (!series || series->x.empty()) return;
    for (const std::string& path : std::span(paths).subspan(1)) {
        const auto other =
            NumberedFile(path, options).read(0, 1, first.description.numbers, false).description.series;
        if (other && other->x == series->x && other->rows == series->rows) continue;
        Series with_error = *series;
        with_error.error =
            Error("{} has another x than the first file; plot each by itself with --each", path);
        first.description.series = std::make_shared<const Series>(std::move(with_error));
        return;
    }
}

/// Returns the layout of `count` files that each have the given layout.
StackLayout numbered_layout(StackLayout layout, std::size_t count) {
    std::erase_if(layout.axes, [](const Axis& axis) { return !axis.is_in_picture() && axis.length == 1; });
    layout.axes.insert(layout.axes.begin(), Axis{'I', count});
    layout.labels.clear();
    layout.other_entries.clear();
    return layout;
}

}  // namespace

OpenedMedia open_planes(std::shared_ptr<const InputFile> file, StillFormat format,
                        const ReadOptions& options) {
    const auto reader = std::make_shared<StackReader>(*file, options);
    OpenedMedia opened{reader->read_first()};
    const std::size_t on_the_file = opened.first.notes.size();
    add_final_notes(format, options, opened.first);
    const StackLayout& layout = reader->layout();
    if (layout.frames() > 1) mark_notes_as_first_frame(opened.first, on_the_file);
    if (!layout.is_stack()) return opened;
    if (format == StillFormat::Npy && options.axes.empty() && options.channel.empty() && !options.page)
        opened.first.note(fmt::format("took planes of {}x{}; --axes says what its dimensions are",
                                      layout.length_of('X'), layout.length_of('Y')));
    note_layout(layout, opened.first);

    const Image& first = opened.first.image;
    const Strings paths{file->path().string()};
    const auto read = [file = std::move(file), reader, mutex = std::make_shared<std::mutex>(),
                       numbers = opened.first.description.numbers,
                       model = FirstFrame(opened.first)](std::size_t frame, std::size_t channel) {
        const std::scoped_lock lock(*mutex);
        return with_file_context(fmt::format("read page {} of", frame + 1), file->path(), [&] {
            return match_first_frame(reader->read(frame, channel, numbers), model);
        });
    };
    opened.stack = std::make_shared<const Stack>(Stack{layout, false, read});
    if (layout.frames() > 1)
        opened.frame_source = std::make_shared<StackFrameSource>(first, opened.stack, paths);
    return opened;
}

OpenedMedia open_numbered(const std::string& pattern, const ReadOptions& options) {
    const auto files = NumberedName(pattern).files();
    if (files.empty())
        throw Error("cannot read {}: there is no such file, nor any with a number in that place", pattern);
    const auto paths = strings_of(files, [](const auto& entry) { return entry.second; });
    const int count = static_cast<int>(files.size()), lowest = files.begin()->first,
              highest = files.rbegin()->first;

    const StackLayout each = NumberedFile(paths[0], options).layout();
    const std::size_t channels = each.channels();
    OpenedMedia opened{read_first_of(count * channels, [&](std::size_t plane, const StoredNumbers& numbers) {
        return NumberedFile(paths[plane / channels], options)
            .read(plane % channels, channels, numbers, plane == 0);
    })};
    // Frames travel as floats, so the first file's integers would stay on while later frames are shown.
    opened.first.image.integers.reset();
    if (count > 1) mark_notes_as_first_frame(opened.first, 0);
    require_one_x(opened.first, paths, options);
    opened.first.note(fmt::format("took {} file(s) as frames, numbered {} to {}", count, lowest, highest));
    note_layout(each, opened.first);
    if (highest - lowest >= count)
        opened.first.warn(
            fmt::format("{} number(s) between those have no file", highest - lowest + 1 - count));
    const Image& first = opened.first.image;
    const auto recent = std::make_shared<RecentMetadata>();
    const auto read_file = [paths, options, channels, numbers = opened.first.description.numbers](
                               std::size_t frame, std::size_t channel) {
        return NumberedFile(paths[frame], options).read(channel, channels, numbers, false);
    };
    const auto read = [paths, read_file, recent, model = FirstFrame(opened.first)](std::size_t frame,
                                                                                   std::size_t channel) {
        DecodedImage decoded = read_file(frame, channel);
        recent->add(frame, decoded.description.metadata);
        return with_file_context("read", paths[frame],
                                 [&] { return match_first_frame(std::move(decoded), model); });
    };
    const auto metadata_of = [read_file, recent](std::size_t frame) {
        const auto known = recent->find(frame);
        return known ? *known : read_file(frame, 0).description.metadata;
    };
    opened.stack =
        std::make_shared<const Stack>(Stack{numbered_layout(each, count), true, read, metadata_of});
    opened.frame_source = std::make_shared<StackFrameSource>(first, opened.stack, paths);
    return opened;
}

}  // namespace cleave
