#include "cli/job_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "core/error.hpp"
#include "startup/own_process.hpp"

namespace cleave {
namespace {

Size parse_size(const std::string& text) {
    const auto side = [&](std::string_view digits) {
        digits = trimmed(digits);
        int value = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        if (error == std::errc::result_out_of_range && digits[0] != '-')
            throw Error("--size {} is too large; a side may be at most {}", text, max_side);
        if (value < 1 || end != digits.data() + digits.size())
            throw UsageError("--size takes WIDTHxHEIGHT in whole pixels, as 1920x1080, not '{}'", text);
        return value;
    };
    const auto cross = text.find_first_of("xX");
    const Size size{side(text.substr(0, cross)),
                    side(cross == std::string::npos ? "" : text.substr(cross + 1))};
    require_within_limits(size, "with that --size, the picture");
    return size;
}

void add_reading_options(Command& command, JobSpec& spec) {
    ReadOptions& reading = spec.reading;
    command.flag("--as-stored", spec.as_stored,
                 "Ignore colour profiles and tags, and take the values as sRGB");
    command.option("--header", reading.header, "The line of a table that names its columns")
        .rewritten([](const std::string& text) { return text == "none" ? "0" : text; })
        .whole_number(0, max_side)
        .value_name("LINE|none");
    command.option("--index", reading.index, "The column of a table that is not values")
        .value_name("NAME|N|none");
    command.option("--column", reading.column, "Take only this column of a table").value_name("NAME|N");
    const auto take_decimal = [&reading](const std::string& mark) {
        reading.decimal = mark == "comma" ? ',' : '.';
    };
    command.option_calling("--decimal", take_decimal, "A table's decimal mark").one_of({"point", "comma"});
    command.option("--dates", reading.dates, "The order of day, month and year in a table's dates")
        .one_of({"dmy", "mdy", "ymd"});
    command.option("--channel", reading.channel, "Take only this channel of a TIFF or a picture")
        .value_name("NAME|N");
    command.option("--page", reading.page, "Take only this page of a TIFF, from 1")
        .whole_number(1, most_frames)
        .value_name("N");
    command.option("--axes", reading.axes, "What an array's dimensions are, as in TYX, YXC, or YXD for data")
        .value_name("LETTERS");
    command.option("--matrix", reading.matrix, "A video's colour matrix, whatever its tags say")
        .one_of({"bt601", "bt709", "bt2020"});
    command.option("--missing", reading.missing, "A stored value that stands for no data")
        .value_name("VALUE");
}

}  // namespace

std::optional<Strings> JobOptions::preflight_server() const {
    return no_preflight ? std::nullopt : std::optional(Strings{this_program(), "trial"});
}

void add_job_options(Command& command, JobOptions& options) {
    JobSpec& spec = options.spec;
    command.option("PIPELINE", spec.pipeline,
                   "A built-in name, a .toml chain, a .cl file, or a picture or grid");
    command
        .option("-i,--input", spec.input_files, "An input picture, grid, table or video; repeat for several")
        .value_name("FILE");
    command
        .option_calling(
            "--size", [&spec](const std::string& text) { spec.size = parse_size(text); },
            "Exact size of the computed picture")
        .value_name("WxH");
    command.option("--set", spec.settings, "Set a parameter; repeatable").value_name("[STAGE.]PARAM=VALUE");
    command.option("--preset", spec.preset, "One of the pipeline's sets of values; --set goes on top")
        .value_name("NAME");
    add_device_option(command, options.device);
    command.flag("--no-trial", options.no_preflight,
                 "Run your own kernels without trying them in a child process first");
    command.option("--camera", options.camera, "A live first input: a device's number or path")
        .value_name("N|DEVICE|test");

    const std::string heading = "Reading inputs";
    command.under_heading(heading, [&] { add_reading_options(command, spec); });
    command.check(
        [&command, &options, heading](const Strings&) { options.reading_options = command.given(heading); });
}

void add_variant_options(Command& command, JobOptions& options) {
    JobSpec& spec = options.spec;
    command.option("--variant", spec.variant, "One way of cutting the work into kernels").value_name("NAME");
    command.option("--fuse", spec.fuse, "Your own cuts: + joins stages, and a comma parts the runs")
        .value_name("A+B,C+D|none|auto");
    command
        .option("--schedule", spec.schedule, "Where a result waits for the passes that read it; repeatable")
        .value_name("STAGE=inline|local|stored");
    command
        .option("--group-size", spec.group_sizes,
                "The work-group of the launch that holds a stage; repeatable")
        .value_name("STAGE=WxH");
    command
        .option("--shape", spec.shape,
                fmt::format("Force a shape of kernel: {}", fmt::join(shape_names(), ", ")))
        .value_name("NAME");
    command.flag("--untuned", options.untuned, "Leave out what `cleave tune` has found");
    command.option("--stage", spec.stage, "Use this stage's result in place of the last").value_name("NAME");
}

void add_resume_options(Command& command, JobOptions& options, const Strings& excluded) {
    command.option("--resume", options.spec.resume, "Continue a simulation from this checkpoint")
        .excludes(excluded)
        .value_name("FILE");
    command
        .option("--reset", options.spec.reset, "With --resume, give this state its first value; repeatable")
        .value_name("STATE");
    command.check([&options](const Strings& given) {
        if (options.spec.resume.empty()) refuse_unused(given, {"--reset"}, "without --resume FILE");
    });
}

void require_pipeline(Command& command, const std::string& name, const JobOptions& options) {
    command.check([name, &options](const Strings&) {
        if (options.spec.pipeline.empty())
            throw UsageError("{0} needs a PIPELINE, as in `cleave {0} field`", name);
    });
}

void add_device_option(Command& command, std::string& device) {
    command.option("--device", device, "See `cleave devices`").value_name("INDEX|cpu|gpu|TEXT");
}

void add_frames_option(Command& command, std::optional<int>& frames, const std::string& help) {
    command.option("--frames", frames, help).whole_number(1, most_frames).value_name("N");
}

Option add_race_option(Command& command, std::string& device) {
    return command.option("--race", device, "Run the pipeline on this device too, and compare")
        .value_name("DEVICE");
}

void add_interop_options(Command& command, std::optional<InteropMode>& mode, bool& egl,
                         const std::string& help) {
    const auto take_mode = [&mode](const std::string& word) {
        mode = word == "shared" ? InteropMode::Shared
               : word == "copy" ? InteropMode::Copy
                                : InteropMode::Auto;
    };
    command.option_calling("--interop", take_mode, help)
        .one_of_any_case({"auto", "shared", "copy"})
        .value_name("MODE");
    command.flag("--egl", egl, "Use EGL instead of GLX");
}

void refuse_unused(const Strings& given, const Strings& unused, std::string_view why) {
    if (const auto found = std::ranges::find_first_of(given, unused); found != given.end())
        throw UsageError("{} means nothing {}", *found, why);
}

}  // namespace cleave
