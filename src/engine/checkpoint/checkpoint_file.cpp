#include "engine/checkpoint/checkpoint_file.hpp"

#include <zlib.h>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>

#include "platform/files.hpp"

namespace cleave {
namespace {

static_assert(std::endian::native == std::endian::little, "a checkpoint's pixels are little-endian");

using Header = nlohmann::json;

constexpr std::string_view signature = "cleave checkpoint ";
constexpr int newest_format = 1;
constexpr std::size_t max_header_bytes = std::size_t{16} << 20;
constexpr std::uint64_t max_buffer_bytes = std::uint64_t{16} << 30;
constexpr std::int64_t max_steps = std::int64_t{1} << 50;

std::uint32_t checksum_of(std::string_view bytes) {
    return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

Header to_header(Size size) {
    return {size.width, size.height};
}

// JSON has no infinities, which are the ends of an empty range.
Header to_header(Range range) {
    return range.is_empty() ? Header() : Header{range.low, range.high};
}

Header to_header(const CheckpointBuffer& buffer) {
    return {{"kind", buffer.kind},
            {"name", buffer.name},
            {"size", to_header(buffer.size)},
            {"type", buffer.type},
            {"storage", buffer.storage},
            {"bytes_per_pixel", buffer.bytes_per_pixel},
            {"pitch", buffer.pitch},
            {"max_finite_share", buffer.max_finite_share},
            {"frame", buffer.frame},
            {"crc32", checksum_of(buffer.rows)}};
}

Header to_header(const Checkpoint& checkpoint) {
    const SimulationSetup& setup = checkpoint.setup;
    Header header{{"chain", setup.chain},
                  {"size", setup.sizing.exact ? to_header(*setup.sizing.exact) : Header()},
                  {"bounds", to_header(setup.sizing.bounds)},
                  {"rate", setup.step_rate},
                  {"values", setup.values},
                  {"steps", checkpoint.steps},
                  {"seconds", checkpoint.seconds},
                  {"checked_step", checkpoint.checked_step},
                  {"blow_up", checkpoint.blow_up},
                  {"ranges", Header::object()},
                  {"buffers", Header::array()}};
    for (const auto& [stage, ranges] : checkpoint.ranges)
        header["ranges"][stage] = {{"luminance", to_header(ranges.of_luminance)},
                                   {"channels", to_header(ranges.of_channels)}};
    for (const CheckpointBuffer& buffer : checkpoint.buffers) header["buffers"].push_back(to_header(buffer));
    return header;
}

template <typename Number>
Number number_within(const Header& value, Number least, Number most, std::string_view what) {
    const double number = value.get<double>();
    if (number < static_cast<double>(least) || number > static_cast<double>(most))
        throw Error("it is damaged: its {} is {}", what, number);
    return static_cast<Number>(number);
}

Size size_from(const Header& size) {
    return {number_within(size.at(0), 1, max_side, "width"),
            number_within(size.at(1), 1, max_side, "height")};
}

Range range_from(const Header& range) {
    return range.is_null() ? Range::none() : Range{range.at(0).get<double>(), range.at(1).get<double>()};
}

CheckpointBuffer buffer_from(const Header& header) {
    const Size size = size_from(header.at("size"));
    return {.kind = header.at("kind").get<std::string>(),
            .name = header.at("name").get<std::string>(),
            .size = size,
            .type = header.at("type").get<std::string>(),
            .storage = header.at("storage").get<std::string>(),
            .bytes_per_pixel = number_within<std::size_t>(header.at("bytes_per_pixel"), 1, 256, "pixel size"),
            .pitch = number_within(header.at("pitch"), size.width, 2 * max_side, "pitch"),
            .max_finite_share = header.at("max_finite_share").get<std::array<double, 4>>(),
            .frame = number_within<std::uint32_t>(header.at("frame"), 0, UINT32_MAX, "frame")};
}

Checkpoint checkpoint_from(const Header& header) {
    // The members are assigned one by one, because GCC 12 destroys a nested initialiser twice if it throws.
    Checkpoint checkpoint;
    checkpoint.steps = number_within<std::int64_t>(header.at("steps"), 0, max_steps, "step");
    checkpoint.seconds = number_within(header.at("seconds"), 0.0, 1e18, "time");
    checkpoint.checked_step =
        number_within<std::int64_t>(header.at("checked_step"), -1, max_steps, "checked step");
    header.at("blow_up").get_to(checkpoint.blow_up);
    header.at("chain").get_to(checkpoint.setup.chain);
    header.at("values").get_to(checkpoint.setup.values);
    checkpoint.setup.step_rate = number_within(header.at("rate"), 0.0, 1e6, "rate");
    checkpoint.setup.sizing.bounds = size_from(header.at("bounds"));
    if (!header.at("size").is_null()) checkpoint.setup.sizing.exact = size_from(header.at("size"));
    for (const auto& entry : header.at("ranges").items())
        checkpoint.ranges[entry.key()] = {range_from(entry.value().at("luminance")),
                                          range_from(entry.value().at("channels"))};
    for (const Header& buffer : header.at("buffers")) checkpoint.buffers.push_back(buffer_from(buffer));
    return checkpoint;
}

/// Checks the three lines at the start of a file. Returns the header, and the offset at which they end.
std::pair<Header, std::size_t> read_header(const InputFile& file) {
    const std::string start = file.read(0, std::min(file.size(), max_header_bytes));
    if (start.empty()) throw Error("it is empty");
    if (!start.starts_with(signature) && !signature.starts_with(start))
        throw Error("it is not a checkpoint; `render --checkpoint FILE` writes one");
    std::size_t offset = 0;
    const auto next_line = [&] {
        const std::size_t end = start.find('\n', offset);
        if (end == std::string::npos && file.size() > start.size())
            throw Error("it is too large: its header has over {} MiB", max_header_bytes >> 20);
        if (end == std::string::npos) throw Error("it is truncated: it ends within its header");
        const std::size_t begin = std::exchange(offset, end + 1);
        return std::string_view(start).substr(begin, end - begin);
    };
    const std::string version(next_line().substr(signature.size()));
    int format = 0;
    const char* end = version.c_str() + version.size();
    if (std::from_chars(version.c_str(), end, format).ptr != end || format < 1)
        throw Error("it is damaged: its first line has no version");
    if (format > newest_format)
        throw Error("it has format {}, and this cleave reads only format {}; use a newer release", format,
                    newest_format);
    const std::string_view header = next_line();
    if (next_line() != std::to_string(checksum_of(header)))
        throw Error("it is damaged: its header does not match its checksum");
    return {Header::parse(header), offset};
}

Checkpoint read_contents(const InputFile& file) try {
    auto [header, offset] = read_header(file);
    Checkpoint checkpoint = checkpoint_from(header);
    std::uint64_t bytes = 0;
    for (const CheckpointBuffer& buffer : checkpoint.buffers)
        require_checkpoint_holds(bytes += buffer.bytes());
    if (file.size() < offset + bytes)
        throw Error("it is truncated: it has {} of its {} bytes", file.size(), offset + bytes);
    if (file.size() > offset + bytes)
        throw Error("it is damaged: it has {} bytes, and should have {}", file.size(), offset + bytes);
    for (std::size_t i = 0; i < checkpoint.buffers.size(); ++i) {
        CheckpointBuffer& buffer = checkpoint.buffers[i];
        buffer.rows = file.read(offset, buffer.bytes());
        offset += buffer.bytes();
        if (buffer.rows.size() != buffer.bytes() ||
            header.at("buffers").at(i).at("crc32") != checksum_of(buffer.rows))
            throw Error("it is damaged: the pixels of '{}' do not match their checksum", buffer.name);
    }
    return checkpoint;
} catch (const Header::exception& error) {
    throw Error("it is damaged: its header is invalid ({})", error.what());
}

}  // namespace

void require_checkpoint_holds(std::uint64_t bytes) {
    if (bytes > max_buffer_bytes)
        throw Error("the simulation is too large: a checkpoint holds at most {} GiB", max_buffer_bytes >> 30);
}

bool is_checkpoint_file(const std::string& path) {
    if (lower_case(path).ends_with(".checkpoint")) return true;
    std::error_code ignored;
    try {
        return std::filesystem::is_regular_file(path, ignored) &&
               InputFile(path, 0).read(0, signature.size()) == signature;
    } catch (const Error&) {
        return false;  // whoever reads the file next reports the cause
    }
}

Checkpoint read_checkpoint(const std::string& path) {
    const InputFile file(path, max_header_bytes + max_buffer_bytes);
    try {
        Checkpoint checkpoint = read_contents(file);
        checkpoint.file = path;
        return checkpoint;
    } catch (const Error& error) {
        throw Error("cannot resume from {}: {}", path, error.what());
    }
}

void write_checkpoint(const std::string& path, const Checkpoint& checkpoint) {
    const std::string header = to_header(checkpoint).dump(-1, ' ', false, Header::error_handler_t::replace);
    AtomicFile file(path);
    const auto write = [&](std::string_view bytes) {
        if (!file.descriptor().write(bytes)) throw Error("cannot write {}: {}", path, last_system_error());
    };
    write(fmt::format("{}{}\n{}\n{}\n", signature, newest_format, header, checksum_of(header)));
    for (const CheckpointBuffer& buffer : checkpoint.buffers) write(buffer.rows);
    file.commit();
}

}  // namespace cleave
