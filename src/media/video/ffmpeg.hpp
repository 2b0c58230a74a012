#pragma once

#include "core/error.hpp"
#include "platform/descriptor.hpp"
#include "platform/process.hpp"

// Runs FFmpeg's programs. They receive open files instead of the user's file names, so they cannot misread a
// colon, dash or percent sign in a name. Errors give only the cause.
namespace cleave {

inline constexpr std::string_view ffmpeg_is_missing =
    "video needs the ffmpeg and ffprobe programs; on Debian or Ubuntu, run: sudo apt-get install ffmpeg";

bool has_ffmpeg();

/// Returns the arguments that make a file an input. Only the file protocol is allowed, so a playlist cannot
/// reach the network.
Strings ffmpeg_input(const Descriptor& file);

/// Appends each word of the text as an argument.
void add_words(Strings& arguments, std::string_view text);

/// Thrown when FFmpeg fails because it cannot parse its input.
class FfmpegInvalidInput : public Error {
public:
    using Error::Error;
};

/// A running `ffmpeg` or `ffprobe` process, which inherits the descriptors in `files`.
class Ffmpeg : public Process {
public:
    Ffmpeg(const std::string& program, std::initializer_list<Strings> arguments,
           const std::vector<int>& files);

    /// Reads and returns all of the process's output, until the process closes it.
    std::string output() const;

    /// Waits for the process to exit. If it failed, throws an Error or an FfmpegInvalidInput with its
    /// message.
    void require_success();

    /// Returns the process's first few error messages.
    Strings error_messages() const;

    /// Returns the process's first error message, or an empty string if there was none.
    std::string error_message() const;
};

}  // namespace cleave
