#include "cli/options.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <climits>

#include "cli/option_rules.hpp"
#include "core/error.hpp"
#include "plan/plan.hpp"
#include "profiler/instrument.hpp"

namespace cleave {
namespace {

constexpr int most_frames = 100'000'000;
constexpr const char* reading_group = "Reading inputs";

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

/// Says what is allowed in words that CLI11's own range check does not.
CLI::Validator number_from(double least, double most, bool whole) {
    return {[=](const std::string& text) {
                const auto number = parse_number(text);
                if (number && *number >= least && *number <= most &&
                    (!whole || text.find_first_not_of("0123456789") == std::string::npos))
                    return std::string();
                return fmt::format("must be a {}number from {} to {}, not '{}'", whole ? "whole " : "", least,
                                   most, text);
            },
            ""};
}

class Parser {
public:
    Parser() {
        app_.set_version_flag("--version", "cleave " CLEAVE_VERSION);
        app_.footer(
            "With no command, cleave runs `view`. PIPELINE is a built-in pipeline or stage (see `cleave "
            "list`),\n"
            "a .toml chain, a .cl file, or a picture or grid to open. For a command's options: cleave "
            "COMMAND --help");
        add_view();
        add_render();
        add_bench();
        pipeline_command("race", "Time the variants in turn, and say which wins")
            .add_option("--csv", options_.csv, "Write the results there too")
            ->type_name("FILE");
        add_tune();
        add_check();
        command("devices", "List OpenCL devices, their limits, and whether they share with OpenGL")
            .add_flag("--egl", options_.egl, "Try sharing on EGL instead of GLX");
        add_doctor();
        command("list", "List the built-in pipelines, stages and lessons, or one pipeline's parameters")
            .add_option("NAME", options_.pipeline, "A built-in name, a .toml chain or a .cl file")
            ->type_name("");
        add_new();
        pipeline_command("source", "Print the OpenCL C that the engine writes for a pipeline");
        // The child in which users' kernels are tried first. With no group, the help leaves it out.
        command("trial", "").group("")->add_option("--device", options_.device);
        app_.require_subcommand(1);
    }

    bool takes_value(const std::string& name) const {
        return std::ranges::any_of(app_.get_subcommands({}), [&](const CLI::App* app) {
            const CLI::Option* option = app->get_option_no_throw(name);
            return option != nullptr && option->get_expected_min() > 0;
        });
    }

    std::optional<Options> parse(Strings arguments) {
        std::ranges::reverse(arguments);
        try {
            app_.parse(arguments);
        } catch (const CLI::Success& done) {
            app_.exit(done);
            return std::nullopt;
        } catch (const CLI::ParseError& error) {
            throw UsageError("{}", error.what());
        }
        const CLI::App& chosen = *app_.get_subcommands().at(0);
        options_.command = chosen.get_name();
        refuse_extras(chosen);
        if (options_.command == "render" && options_.output.empty())
            throw UsageError("render needs a file to write: -o FILE");
        if (options_.pipeline.empty() && options_.command != "view" &&
            chosen.get_option_no_throw("PIPELINE") != nullptr)
            throw UsageError("{0} needs a PIPELINE, as in `cleave {0} field`", options_.command);
        note_given(chosen);
        refuse_idle_options(options_);
        options_.show = options_.show || !options_.playlist.empty();
        return options_;
    }

private:
    CLI::App& command(const std::string& name, const std::string& about) {
        CLI::App& app = *app_.add_subcommand(name, about);
        app.footer("");
        app.allow_extras();
        app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
        app.add_flag("--json", options_.json, "Print the results as JSON");
        return app;
    }

    static CLI::Option* repeatable(CLI::Option* option) {
        return option->allow_extra_args(false)->take_all();
    }

    /// One that is told what to compute, and how.
    CLI::App& pipeline_command(const std::string& name, const std::string& about) {
        CLI::App& app = work_command(name, about);
        app.add_option("--variant", options_.variant, "One way of cutting the work into kernels")
            ->type_name("NAME");
        app.add_option("--fuse", options_.fuse, "Your own cuts: + joins stages, and a comma parts the runs")
            ->type_name("A+B,C+D|none|auto");
        repeatable(app.add_option("--group-size", options_.group_sizes,
                                  "The work-group of the launch that holds a stage; repeatable"))
            ->type_name("STAGE=WxH");
        app.add_option("--shape", options_.shape,
                       fmt::format("Force a shape of kernel: {}", fmt::join(shape_names(), ", ")))
            ->type_name("NAME");
        app.add_flag("--untuned", options_.untuned, "Leave out what `cleave tune` has found");
        app.add_option("--stage", options_.stage, "Use this stage's result in place of the last")
            ->type_name("NAME");
        return app;
    }

    /// One that is told only what to compute.
    CLI::App& work_command(const std::string& name, const std::string& about) {
        CLI::App& app = command(name, about);
        app.add_option("PIPELINE", options_.pipeline,
                       "A built-in name, a .toml chain, a .cl file, or a picture or grid")
            ->type_name("");
        repeatable(app.add_option("-i,--input", options_.inputs,
                                  "An input picture, grid, table or video; repeat for several"))
            ->type_name("FILE");
        app.add_option_function<std::string>(
               "--size", [this](const std::string& text) { options_.size = parse_size(text); },
               "Exact size of the computed picture")
            ->type_name("WxH");
        repeatable(app.add_option("--set", options_.settings, "Set a parameter; repeatable"))
            ->type_name("[STAGE.]PARAM=VALUE");
        app.add_option("--preset", options_.preset, "One of the pipeline's sets of values; --set goes on top")
            ->type_name("NAME");
        add_device(app);
        app.add_flag("--no-trial", options_.no_preflight,
                     "Run your own kernels without trying them in a child process first");
        add_reading(app);
        return app;
    }

    void add_device(CLI::App& app) {
        app.add_option("--device", options_.device, "See `cleave devices`")->type_name("INDEX|cpu|gpu|TEXT");
    }

    void add_reading(CLI::App& app) {
        ReadOptions& reading = options_.reading;
        app.add_option("--camera", options_.camera, "A live first input: a device's number or path")
            ->type_name("N|DEVICE|test");
        const std::string usual_group = app.option_defaults()->get_group();
        app.option_defaults()->group(reading_group);
        app.add_flag("--as-stored", options_.as_stored,
                     "Ignore colour profiles and tags, and take the values as sRGB");
        app.add_option("--header", reading.header, "The line of a table that names its columns")
            ->transform([](const std::string& text) { return text == "none" ? "0" : text; })
            ->check(number_from(0, max_side, true))
            ->type_name("LINE|none");
        app.add_option("--index", reading.index, "The column of a table that is not values")
            ->type_name("NAME|N|none");
        app.add_option("--column", reading.column, "Take only this column of a table")->type_name("NAME|N");
        app.add_option_function<std::string>(
               "--decimal",
               [&reading](const std::string& mark) { reading.decimal = mark == "comma" ? ',' : '.'; },
               "A table's decimal mark")
            ->check(CLI::IsMember({"point", "comma"}).description(""))
            ->type_name("point|comma");
        app.add_option("--dates", reading.dates, "The order of day, month and year in a table's dates")
            ->check(CLI::IsMember({"dmy", "mdy", "ymd"}).description(""))
            ->type_name("dmy|mdy|ymd");
        app.add_option("--channel", reading.channel, "Take only this channel of a TIFF or a picture")
            ->type_name("NAME|N");
        app.add_option("--page", reading.page, "Take only this page of a TIFF, from 1")
            ->check(number_from(1, most_frames, true))
            ->type_name("N");
        app.add_option("--axes", reading.axes, "What an array's dimensions are, as in TYX or YXC")
            ->type_name("LETTERS");
        app.add_option("--matrix", reading.matrix, "A video's colour matrix, whatever its tags say")
            ->check(CLI::IsMember({"bt601", "bt709", "bt2020"}).description(""))
            ->type_name("bt601|bt709|bt2020");
        app.add_option("--missing", reading.missing, "A stored value that stands for no data")
            ->type_name("VALUE");
        app.option_defaults()->group(usual_group);
    }

    void add_frames(CLI::App& app, const std::string& about) {
        app.add_option("--frames", options_.frames, about)
            ->check(number_from(1, most_frames, true))
            ->type_name("N");
    }

    void add_interop(CLI::App& app, const std::string& about) {
        app.add_option("--interop", options_.interop, about)
            ->transform(CLI::IsMember({"auto", "shared", "copy"}, CLI::ignore_case).description(""))
            ->type_name("MODE");
        app.add_flag("--egl", options_.egl, "Use EGL instead of GLX");
    }

    CLI::Option* add_race(CLI::App& app) {
        return app.add_option("--race", options_.race, "Run the pipeline on this device too, and compare")
            ->type_name("DEVICE");
    }

    void add_show(CLI::App& view) {
        view.add_flag("--show", options_.show, "Start in show mode: full screen, with no panel");
        view.add_option("--playlist", options_.playlist, "Show this list of pipelines, in a loop")
            ->type_name("FILE")
            ->excludes("PIPELINE", "--set", "--preset", "--input", "--camera", "--variant", "--stage",
                       "--fuse", "--group-size");
        view.add_option("--monitor", options_.monitor, "The monitor for a show, from 1 (default: the last)")
            ->check(number_from(1, 64, true))
            ->type_name("N");
        view.add_flag("--panel", options_.panel, "Keep the panel's window open during a show");
    }

    void add_view() {
        CLI::App& view = pipeline_command("view", "Open the window (the default command)");
        add_frames(view, "Exit after this many frames");
        add_interop(view, "How frames reach OpenGL: auto, shared or copy");
        view.add_option("--screenshot", options_.screenshot, "Save the whole window at exit")
            ->type_name("FILE");
        view.add_flag("--no-vsync", options_.no_vsync, "Do not cap the frame rate");
        view.add_flag("--always-open", options_.always_open,
                      "If a file cannot be opened, say so in the window instead of exiting");
        view.add_flag("--paused", options_.paused, "Start paused, at time 0");
        view.add_option("--text-size", options_.text_size, "The size of the panels' text (default 100)")
            ->check(number_from(75, 200, false))
            ->type_name("PERCENT");
        view.add_option("--instrument", options_.instrument,
                        fmt::format("Start with that open: {}", fmt::join(instrument_names(), ", ")))
            ->transform(CLI::IsMember(instrument_names(), CLI::ignore_case).description(""))
            ->type_name("NAME");
        view.add_option("--target-fps", options_.target_fps,
                        "The governor's frame rate (default: the monitor's, or 30 on a CPU)")
            ->transform([](const std::string& text) { return lower_case(text) == "off" ? "0" : text; })
            ->check(number_from(0, 1000, false))
            ->type_name("R|off");
        add_show(view);
        add_race(view)->excludes("--playlist");
    }

    void add_bench() {
        CLI::App& bench = pipeline_command("bench", "Time every variant, kernel by kernel");
        add_frames(bench, "Frames to time (default 200)");
        add_race(bench);
        bench.add_flag("--why", options_.why, "Say what limits each kernel: memory, arithmetic or launches");
        bench.add_option("--trace", options_.trace, "Write a frame of each variant as a Chrome trace")
            ->type_name("FILE");
    }

    void add_tune() {
        CLI::App& tune =
            work_command("tune", "Find the fastest cuts, shape and work-groups, and remember them");
        CLI::Option* seconds =
            tune.add_option("--seconds", options_.seconds, "Try nothing new after this long (default 45)")
                ->check(number_from(0, 1e6, false))
                ->type_name("S");
        tune.add_flag("--exhaustive", options_.exhaustive, "Try every way, however long that takes")
            ->excludes(seconds);
        tune.add_flag("--forget", options_.forget, "Forget what was found for this pipeline and device");
    }

    void add_check() {
        CLI::App& check = pipeline_command("check", "Compare the variants' pictures, or mark an exercise");
        check.add_flag("--all-shapes", options_.all_shapes, "Compare every shape of kernel too");
        add_interop(check, "Pass the pictures through an OpenGL texture: auto, shared or copy");
        check
            .add_option("--each", options_.each, "Mark these answers to the exercise of the lesson PIPELINE")
            ->take_all()
            ->type_name("FILE_OR_FOLDER");
    }

    void add_doctor() {
        CLI::App& doctor =
            command("doctor", "Check pixels, sharing and speed on a device, and print a report");
        add_device(doctor);
        doctor.add_flag("--quick", options_.quick, "Run only the main checks, within 30 seconds");
        doctor.add_option("--check", options_.check)->group("");
        doctor.add_flag("--without-cpu", options_.without_cpu)->group("");
    }

    void add_new() {
        CLI::App& app = *app_.add_subcommand("new", "Write a commented starter kernel or chain");
        app.footer("");
        app.add_option("FILE", options_.output, "A .cl or .toml that does not exist yet")
            ->type_name("")
            ->required();
        app.add_option(
               "--from", options_.pipeline,
               "Copy out a lesson's exercise, a built-in stage or pipeline, or another starter: kernel, "
               "buffers or generator")
            ->type_name("NAME");
        app.add_option("--lesson", options_.lesson, "Copy out a whole lesson, to make your own from")
            ->excludes("--from")
            ->type_name("NAME");
    }

    void add_render() {
        CLI::App& render = pipeline_command("render", "Write the result to a file");
        render
            .add_option("-o,--output", options_.output,
                        "A .png, .tif, .jpg, .exr, .pfm, .hdr, .npy, .mp4, .mov, .webm, .mkv or .gif; %04d "
                        "stands for "
                        "the frame's number")
            ->type_name("FILE");
        render
            .add_option("--each", options_.each,
                        "Run once for each file, as the first input; {name} in -o stands for its name")
            ->take_all()
            ->excludes("--camera")
            ->type_name("FILE_OR_FOLDER");
        render.add_flag("--skip-existing", options_.skip_existing,
                        "Leave files that exist, and write only the rest");
        add_frames(
            render,
            "Frames to run (default 1, or all of a video); writes the last, or all to a video or %04d");
        render.add_option("--fps", options_.fps, "Frame k is at k/R seconds (default 60, or a video's rate)")
            ->check(number_from(0.001, 1e6, false))
            ->type_name("R");
        render.add_option("--start", options_.start, "The first frame's number (default 0)")
            ->check(number_from(0, most_frames, true))
            ->type_name("K");
        render
            .add_option(
                "--depth", options_.depth,
                "Bits a channel (default: the input's, else 8); 10 and 12 are for video, 32 for floats")
            ->check([](const std::string& text) {
                return is_among(text, "8 10 12 16 32") && text.size() <= 2
                           ? ""
                           : fmt::format("must be 8 or 16, 10 or 12 for a video, or 32 for floats, not '{}'",
                                         text);
            })
            ->type_name("8|10|12|16|32");
        render.add_option("--quality", options_.quality, "Of a JPEG or a video, from 1 to 100")
            ->check(number_from(1, 100, true))
            ->type_name("Q");
        render
            .add_option("--codec", options_.codec,
                        "A video's codec; ffv1 is lossless (default: one that suits the input)")
            ->type_name("h264|hevc|vp9|prores|ffv1");
        render
            .add_option("--chroma", options_.chroma,
                        "How finely a video stores colour (default: the input's, else 420)")
            ->check(CLI::IsMember({"420", "422", "444", "rgb"}).description(""))
            ->type_name("420|422|444|rgb");
        render.add_flag("--keep-location", options_.keep_location,
                        "Keep the input's GPS position, and a photograph's thumbnail");
        render.add_flag("--overwrite-input", options_.overwrite_input, "Let the output replace an input");
    }

    void note_given(const CLI::App& app) {
        for (const CLI::Option* option : app.get_options()) {
            if (option->count() == 0 || option->get_lnames().empty()) continue;
            const std::string& name = options_.given.emplace_back("--" + option->get_lnames()[0]);
            if (option->get_group() == reading_group) options_.reading_options.push_back(name);
            const Strings& values = option->results();
            if (option->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeLast &&
                std::ranges::count(values, values.back()) != std::ssize(values))
                throw UsageError("{} takes one value, and was given {}", name, fmt::join(values, " and "));
        }
    }

    void refuse_extras(const CLI::App& app) const {
        const Strings extras = app.remaining();
        const auto extra = std::ranges::find_if(extras, [](const std::string& word) { return word != "--"; });
        if (extra == extras.end()) return;
        if (!extra->starts_with('-'))
            throw UsageError("unexpected '{}'; inputs are given with -i FILE", *extra);
        Strings known;
        for (const CLI::Option* option : app.get_options())
            for (const std::string& name : option->get_lnames())
                if (!option->get_group().empty()) known.push_back("--" + name);
        throw UsageError(
            "{}", unknown_name(options_.command + " option", extra->substr(0, extra->find('=')), known));
    }

    Options options_;
    CLI::App app_{"cleave runs chains of OpenCL kernels into OpenGL textures, and shows what each one costs.",
                  "cleave"};
};

/// The first word that is neither an option nor an option's value.
Strings::iterator first_operand(Strings& arguments, const Parser& parser) {
    auto word = arguments.begin();
    while (word != arguments.end() && word->starts_with('-') && *word != "--")
        word += parser.takes_value(*word) && word + 1 != arguments.end() ? 2 : 1;
    return word;
}

/// Puts the command first: it may be left out, or come after options.
void put_command_first(Strings& arguments, const Parser& parser) {
    const Strings commands = command_names();
    const auto word = first_operand(arguments, parser);
    const bool has_word = word != arguments.end();
    if (has_word && *word == "help") {
        arguments = {word + 1 != arguments.end() && find_name(commands, word[1]) ? word[1] : "--help",
                     "--help"};
    } else if (has_word && (*word == "trial" || std::ranges::count(commands, *word) > 0)) {
        std::rotate(arguments.begin(), word, word + 1);
    } else if (const auto query = std::ranges::find_first_of(arguments, Strings{"--help", "-h", "--version"});
               query != arguments.end() && !has_word) {
        arguments = {*query};
    } else {
        const bool has_operand = has_word && word + 1 != arguments.end() && !word[1].starts_with('-');
        if (has_operand && word->find_first_of("./-") == std::string::npos && nearest_name(commands, *word))
            throw UsageError("{}", unknown_name("command", *word, commands));
        arguments.insert(arguments.begin(), "view");
    }
}

}  // namespace

Strings command_names() {
    return {"view", "render", "bench", "race", "tune", "check", "devices", "doctor", "list", "new", "source"};
}

std::optional<Options> parse_options(Strings arguments) {
    Parser parser;
    put_command_first(arguments, parser);
    return parser.parse(std::move(arguments));
}

}  // namespace cleave
