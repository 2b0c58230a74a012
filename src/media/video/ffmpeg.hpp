#pragma once

#include "platform/descriptor.hpp"
#include "platform/process.hpp"

// Starts FFmpeg's programs. They are handed open files and never a user's names, so no colon, dash or percent
// sign can mean anything to them. Errors give only the cause.
namespace cleave {

inline constexpr std::string_view ffmpeg_is_missing =
    "video needs the ffmpeg and ffprobe programs; on Debian or Ubuntu, run: sudo apt-get install ffmpeg";

bool has_ffmpeg();

/// The arguments that name a file as an input. Playlists in it cannot lead beyond this machine.
Strings ffmpeg_input(const Descriptor& file);

/// Appends each word of the text as an argument.
void add_words(Strings& arguments, std::string_view text);

/// `ffmpeg` or `ffprobe`, which may use `files`.
class Ffmpeg : public Process {
public:
    Ffmpeg(const std::string& program, std::initializer_list<Strings> arguments,
           const std::vector<int>& files);

    /// All that it prints, until it ends.
    std::string output() const;

    /// Waits for it to end, and throws with its own words unless it succeeded.
    void require_success();

    /// The first few of its error messages.
    Strings complaints() const;

    /// Its first error message; empty if it had none.
    std::string complaint() const;
};

}  // namespace cleave
