#pragma once

#include <optional>
#include <string>

#include "core/image.hpp"
#include "core/strings.hpp"
#include "media/decoded_image.hpp"

namespace cleave {

/// The command line, checked for form but not yet for meaning.
struct Options {
    std::string command;
    Strings given;  ///< the long names of the options that were typed, as "--size"
    std::string pipeline;
    Strings inputs;
    std::string camera;
    ReadOptions reading;
    Strings reading_options;  ///< those of `given` that say how inputs are read
    bool as_stored = false;
    std::string preset;
    Strings settings;
    std::optional<Size> size;
    std::string variant, stage, device, shape, interop;
    std::string fuse;
    Strings group_sizes;
    std::optional<int> frames;
    bool untuned = false;
    bool json = false;
    bool egl = false;
    bool no_preflight = false;

    std::string output;
    Strings each;
    bool skip_existing = false;
    std::optional<double> fps;
    int start = 0;
    std::optional<int> depth, quality;
    std::string codec, chroma;
    bool keep_location = false;
    bool overwrite_input = false;

    bool all_shapes = false;

    bool quick = false;
    std::string check;         ///< the one of the doctor's checks that this process is to run
    bool without_cpu = false;  ///< in that check

    bool why = false;
    std::string trace, csv;
    bool exhaustive = false, forget = false;
    double seconds = 45;  ///< after which `tune` starts nothing new
    std::string lesson;

    std::string screenshot;
    bool no_vsync = false;
    bool always_open = false;
    bool paused = false;
    std::string instrument;
    double text_size = 100;            ///< per cent
    std::optional<double> target_fps;  ///< 0 turns the governor off
    std::string race;                  ///< the other device

    bool show = false;
    std::string playlist;
    std::optional<int> monitor;
    bool panel = false;
};

Strings command_names();

/// Nothing if it has printed the help or the version. Throws UsageError.
std::optional<Options> parse_options(Strings arguments);

}  // namespace cleave
