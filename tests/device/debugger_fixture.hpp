#pragma once

#include <fmt/ranges.h>

#include <thread>

#include "device/engine_fixture.hpp"
#include "session/session.hpp"
#include "support/scratch_folder.hpp"

namespace cleave {

/// Returns a picture in which each number tells its place: x + 100 y, and a quarter more in each later
/// channel.
inline Image numbered_picture(Size size, int channels = 1) {
    Image image{size, channels};
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            for (int c = 0; c < channels; ++c)
                image.values.push_back(
                    c == 3 ? 1.0f : static_cast<float>(x + 100 * y) + 0.25f * static_cast<float>(c));
    return image;
}

/// A session that is traced as the window would trace it.
struct DebuggerFixture : EngineFixture {
    static constexpr Size size{32, 8};

    ScratchFolder folder;
    std::optional<Session> session;
    std::string file;
    FrameInputs frame_inputs;
    bool uses_preflight = false;
    std::optional<Shape> shape;

    void open(const std::string& pipeline, const Image& input, Size bounds = size) {
        Request start{.chain = catalogue.open(pipeline), .shape = shape};
        start.inputs.resize(with_inputs(start.chain, 0).inputs_needed(), {"input", ImageHandle(input)});
        const auto preflight = uses_preflight ? preflight_for(Strings{CLEAVE_PROGRAM, "trial"},
                                                              executor.device(), Preflight::Purpose::Editing)
                                              : nullptr;
        session.emplace(catalogue, executor, preflight, pool, Document(catalogue, pipeline), start);
        session->workspace().set_bounds(bounds);
        settle();
        INFO((session->messages().error() ? session->messages().error()->what() : ""));
        REQUIRE(session->prepared());
    }

    void open_code(std::string_view code, int channels = 1) {
        file = folder.write("mine.cl", code);
        open(file, numbered_picture(size, channels));
    }

    void settle(const std::function<void()>& each_redraw = [] {}) {
        do {
            session->watch_files();
            session->update();
            each_redraw();
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        } while (session->is_busy());
    }

    PixelTrace trace(const TraceQuery& query) {
        settle([&] { session->trace(query, frame_inputs, false); });
        return session->pixel_trace().value();
    }

    PixelTrace trace(int x, int y, int line = 0) {
        return trace({file, line, (x + 0.5) / size.width, (y + 0.5) / size.height});
    }

    /// Returns the values that the status line would read in the window's picture.
    Image picture() {
        const InspectionQuery query{.area = Rect{0, 0, session->prepared()->run.plan().size}};
        settle([&] { session->inspect(query, frame_inputs, false); });
        return session->inspection().values;
    }

    Image show(int line, const std::string& name) {
        session->show_variable(ShownVariable{file, line, name});
        settle();
        REQUIRE(session->shown_variable_problem().empty());
        return picture();
    }
};

inline TracedLine line_of(const PixelTrace& trace, int number) {
    const auto line = std::ranges::find(trace.lines, number, &TracedLine::line);
    INFO("line " << number << "; " << trace.note);
    REQUIRE(line != trace.lines.end());
    return *line;
}

/// Returns a line's variables, such as "a = 1; i = 0 > 1 > 2".
inline std::string values_on(const PixelTrace& trace, int number) {
    const auto text_of = [](const TracedVariable& variable) {
        Strings values = variable.earlier;
        values.push_back(variable.value);
        return fmt::format("{} = {}", variable.name, fmt::join(values, " > "));
    };
    return fmt::format("{}", fmt::join(strings_of(line_of(trace, number).variables, text_of), "; "));
}

}  // namespace cleave
