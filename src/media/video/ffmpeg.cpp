#include "media/video/ffmpeg.hpp"

#include <array>
#include <regex>

#include "core/error.hpp"

namespace cleave {
namespace {

Strings command_for(const std::string& program, std::initializer_list<Strings> arguments) {
    if (!has_ffmpeg()) throw Error("{}", ffmpeg_is_missing);
    Strings command{program, "-v", "error"};
    if (program == "ffmpeg") command.emplace_back("-nostdin");
    for (const Strings& group : arguments) command.insert(command.end(), group.begin(), group.end());
    return command;
}

}  // namespace

bool has_ffmpeg() {
    return is_on_path("ffmpeg") && is_on_path("ffprobe");
}

Strings ffmpeg_input(const Descriptor& file) {
    return {"-protocol_whitelist", "file", "-i", "file:" + file.alias()};
}

void add_words(Strings& arguments, std::string_view text) {
    for (const std::string_view word : split(text, " ")) arguments.emplace_back(word);
}

Ffmpeg::Ffmpeg(const std::string& program, std::initializer_list<Strings> arguments,
               const std::vector<int>& files)
    : Process(command_for(program, arguments), {.files = files, .is_helper = true, .keeps_errors = true}) {}

std::string Ffmpeg::output() const {
    std::string text;
    std::array<char, 65536> chunk;
    while (const std::size_t count = channel().read_some(std::as_writable_bytes(std::span(chunk))))
        text.append(chunk.data(), count);
    return text;
}

void Ffmpeg::require_success() {
    const auto& [kind, cause] = wait();
    if (kind == ExitStatus::Kind::Succeeded) return;
    if (kind != ExitStatus::Kind::Failed) throw Error("ffmpeg stopped: {}", cause);
    const std::string message = error_message();
    if (message.empty()) throw Error("ffmpeg stopped without saying why");
    // The exit status does not give the cause, so this looks for FFmpeg's text for AVERROR_INVALIDDATA.
    if (message.find("Invalid data") != std::string::npos)
        throw FfmpegInvalidInput("ffmpeg says: {}", message);
    throw Error("ffmpeg says: {}", message);
}

Strings Ffmpeg::error_messages() const {
    // Inside a container, x265 prints this once per thread and then continues normally.
    constexpr std::string_view harmless = "set_mempolicy: Operation not permitted";
    // Memory addresses and /dev/fd paths mean nothing to the user, so they are removed.
    const std::regex internal(R"(\[[^\]]* @ [^\]]*\] | ?file:/dev/fd/\d+:? ?)");
    const std::string all = errors();
    Strings lines;
    for (const std::string_view line : split(all, "\n"))
        if (!harmless.starts_with(line)) lines.push_back(std::regex_replace(std::string(line), internal, ""));
    return lines;
}

std::string Ffmpeg::error_message() const {
    const Strings lines = error_messages();
    return lines.empty() ? "" : lines.front();
}

}  // namespace cleave
