// These tests cover the values that a Session finds in the code at one pixel, and its pictures of variables.

#include <cmath>
#include <set>

#include "debugger/debugger.hpp"
#include "device/debugger_fixture.hpp"
#include "engine/test_card.hpp"

namespace cleave {
namespace {

TEST_CASE_METHOD(DebuggerFixture, "a trace has each line's values, runs and cost", "[debugger]") {
    const std::string code =
        "float twice(float v) { return 2 * v; }\r\n"
        "stage Pixel mine(Image in, int x, int y,\r\n"
        "                 float gain  // = 0.5\r\n"
        ") {\r\n"
        "    float sum = 0, unset, half_gain = gain / 2;\r\n"
        "    for (int i = 0; i < 3; i++) sum += value_at(in, x + i, y);\r\n"
        "    if (x == 0) return -1;\r\n"
        "    else { float sum = 7; unset = sum; }\r\n"
        "    float2 v = (float2)(sum, 1);\r\n"
        "    v.x = twice(gain); v *= 2;\r\n"
        "    int n = 5, m = n++;\r\n"
        "    while (--n > 3) if (n == 4) break; else continue;\r\n"
        "    const float far = x > 20 ? value_at(in, 0, 0) * 3 : y > 1 && value_at(in, 1, 0) > 0;\r\n"
        "    return(sum + far);\r\n"
        "}\r\n";
    if (GENERATE(false, true)) shape = shape_named("gpu-generated");
    open_code(code);
    PixelTrace found = trace(4, 2);
    CHECK(found.note.empty());
    CHECK(std::tie(found.stage, found.x, found.y, found.text) == std::tuple("mine", 4, 2, code));
    CHECK(values_on(found, 1) == "v = 0.5; return = 1");
    CHECK(values_on(found, 2) == "x = 4; y = 2");
    CHECK(values_on(found, 3) == "gain = 0.5");
    CHECK(values_on(found, 5) == "sum = 0; half_gain = 0.25");
    CHECK(values_on(found, 6) == "i = 0 > 1 > 2 > 3; sum = 204 > 409 > 615");
    CHECK(values_on(found, 7).empty());
    CHECK(values_on(found, 8) == "sum = 7; unset = 7");
    CHECK(values_on(found, 10) == "v.x = 1; v = (2, 2)");
    CHECK(values_on(found, 11) == "n = 6 > 6; m = 5");
    CHECK(values_on(found, 12) == "n = 5 > 4");
    CHECK(values_on(found, 14) == "return = 616");
    CHECK(line_of(found, 5).variables[1].column == 27);
    // The loop makes four comparisons, and three each of i++, x + i and +=.
    const TracedLine loop = line_of(found, 6), choice = line_of(found, 13);
    CHECK(std::tie(loop.runs, loop.operations, loop.reads) == std::tuple(4, 13, 3));
    CHECK(std::tie(choice.runs, choice.operations, choice.reads) == std::tuple(1, 3, 1));
    CHECK(line_of(trace(4, 0), 13).reads == 0);

    found = trace(0, 1);
    CHECK(values_on(found, 7) == "return = -1");
    CHECK(line_of(found, 14).runs == 0);
    CHECK(line_of(found, 1).runs == 0);

    session->workspace().with_document([](Document& document) {
        document.edit(edit::Set{"mine", "gain", 3.0});
    });
    CHECK(values_on(trace(4, 2), 1) == "v = 3; return = 6");
    session->trace(std::nullopt, {}, false);
    CHECK_FALSE(session->pixel_trace());
    CHECK_FALSE(session->is_busy());
}

TEST_CASE_METHOD(DebuggerFixture, "a trace follows structs, arrays, macros, headers and passes",
                 "[debugger]") {
    const std::string header =
        "#pragma once\n"
        "#include <random.h>  // for nothing\n"
        "float4 pair(Image in, int x, int y) {\n"
        "    return colour_at(in, x, y) + colour_at(in, x + 1, y);\n"
        "}\n";
    const std::string header_path = folder.write("pair.h", header);
    open_code(R"(#include "pair.h"
#define SWAP(a, b) { const float t = a; a = b; b = t; }
#define BUMPED(v) bump(&v)
#define FOR(i, n) for (int i = 0; i < n; ++i)
typedef struct { Pixel sum; Rgba8 code; } Both;
int bump(int* n);
stage Both first(Image in, int x, int y) {
    Both both = { pair(in, x, y), rgba8(1, 0, 0, 1) };
    return both;
}
stage float4 mine(Image sum, int x, int y) {
    float a[2] = { 1, 2 };
    SWAP(a[0], a[1])
    int n = 0;
    bump(&n);
    FOR(i, 2) n += BUMPED(n) - n;
    switch (n) { case 3: a[0] += 10; break; default: a[0] = 0; }
    const float3 tint = at(sum, x, y).xyz * a[0];
    return (float4)(tint, 1);
}
int bump(int* n) { return *n += 1; }
)",
              4);
    PixelTrace found = trace(1, 0, 8);
    CHECK(found.note.empty());
    CHECK_THAT(found.stage, says("mine/"));
    CHECK(values_on(found, 8) == "both.sum = (3, 3.5, 4, 2); both.code = (255, 0, 0, 255)");
    CHECK(values_on(found, 9) == "return.sum = (3, 3.5, 4, 2); return.code = (255, 0, 0, 255)");
    CHECK(line_of(found, 8).variables[1].colour == std::array<float, 4>{1, 0, 0, 1});
    CHECK(line_of(found, 8).reads == 2);

    found = trace(1, 0, 21);
    CHECK(found.stage == "mine");
    CHECK(values_on(found, 12) == "a = [1, 2]");
    CHECK_FALSE(line_of(found, 12).variables[0].can_be_shown);
    CHECK(line_of(found, 13).runs == 1);
    CHECK(values_on(found, 15) == "n = 1");
    CHECK(values_on(found, 17) == "a[0] = 12");
    CHECK(values_on(found, 18) == "tint = (36, 42, 48)");
    CHECK(values_on(found, 21) == "return = 1 > 2 > 3; *n = 1 > 2 > 3");

    found = trace({header_path, 4, 0, 0});
    CHECK(found.text == header);
    CHECK(values_on(found, 4) == "return = (1, 1.5, 2, 2)");
    CHECK_THAT(trace({"other.cl"}).note, says("Nothing in this chain"));
}

TEST_CASE_METHOD(DebuggerFixture, "printf prints for the traced pixel alone, and leaves the stage in lanes",
                 "[debugger]") {
    uses_preflight = true;
    open_code(R"(#define SAY(...) printf(__VA_ARGS__)
stage float mine(Image in, int x, int y) {
    int n = 0;
    printf("%s (%d, %03u) %x %c%%: %6.2f|%-4i|%g %e\n", "at", x, y, 255, 'A', value_at(in, x, y), n++, 0.5f, 8.0f);
    SAY("%.1v4hlf %v2hhd", (float4)(x, 1, 2, 3), (char2)(-1, 2));
    printf("!\n");
    for (int i = 0; x == 9 && i < 5000; ++i) printf("%d\n", i);
    return n;
})");
    CHECK(session->prepared()->warnings.empty());
    for (const Launch& launch : session->prepared()->run.plan().launches)
        CHECK_FALSE(launch.kernel().code.lanes_obstacle);
    CHECK(picture().at(3, 3) == 1);
    CHECK_FALSE(session->governed_request().edit_graph);
    CHECK(trace(3, 2).printed ==
          Strings{"at (3, 002) ff A%: 203.00|0   |0.5 8.000000e+00", "3.0,1.0,2.0,3.0 -1,2!"});
    const Strings many = trace(9, 0).printed;
    CHECK(many.size() == 201);
    CHECK(many.at(199) == "197");
}

TEST_CASE_METHOD(DebuggerFixture, "a plain kernel is traced at the work-item that writes the pixel",
                 "[debugger]") {
    SECTION("with local memory and a barrier") {
        uses_preflight = true;
        open_code(R"(//@ group_size = [8, 1]
kernel void mine(global const float* in, global float* out, int width) {
    local float tile[8];
    const int i = get_global_id(1) * width + get_global_id(0), own = get_local_id(0);
    tile[own] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    const float opposite = tile[7 - own];
    printf("%g\n", opposite);
    out[i] = opposite;
})");
        const PixelTrace found = trace(9, 3);
        CHECK(found.note.empty());
        CHECK(values_on(found, 9) == "out[i] = 314");
        CHECK(line_of(found, 5).reads == 1);
        CHECK(found.printed == Strings{"314"});
        CHECK(show(7, "opposite").at(9, 3) == 314);
    }
    SECTION("that mirrors an image") {
        open_code(R"(kernel void mine(read_only image2d_t in, write_only image2d_t out, int width) {
    const int2 from = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, (int2)(width - 1 - from.x, from.y), read_imagef(in, from));
})",
                  4);
        const PixelTrace found = trace(1, 1);
        CHECK(values_on(found, 2) == "from = (30, 1)");
        CHECK(values_on(found, 3) == "out = (130, 130.2, 130.5, 1)");
        CHECK_THAT(found.note, says("work-item (30, 1)"));
        CHECK(show(2, "from").at(1, 1, 0) == 30);
    }
    SECTION("that takes a whole row") {
        open_code(R"(//@ work_size = ["height", 1]
kernel void mine(global const float* in, global float* out, int width) {
    float sum = 0;
    for (int x = 0, i = get_global_id(0) * width; x < width; ++x) {
        sum += in[i];
        out[i++] = sum;
    }
})");
        CHECK(values_on(trace(2, 1), 5) == "sum = 100 > 201 > 303");
        CHECK(show(5, "sum").at(2, 1) == 303);
        CHECK(show(6, "out[i++]").at(2, 1) == 303);
    }
}

TEST_CASE_METHOD(DebuggerFixture, "a variable becomes the picture until an edit removes it", "[debugger]") {
    open_code(R"(stage Pixel mine(Image in, int x, int y) {
    if (y == 0) return 0;
    const int distance = 40 * (x - 3);
    const float2 place = (float2)(x, y);
    return at(in, x, y);
})",
              4);
    session->workspace().set_view_settings({});
    settle();
    const std::uint64_t serial = session->governed_request().serial;
    const Image distance = show(3, "distance");
    CHECK(distance.channels == 1);
    CHECK(distance.at(1, 1) == -80);
    CHECK(distance.at(3, 1) == 0);
    CHECK(std::isnan(distance.at(1, 0)));
    CHECK(session->governed_request().serial == serial);
    CHECK(render(session->governed_request()).at(1, 1) == 101);
    CHECK(values_on(trace(5, 1), 5) == "return = (105, 105.2, 105.5, 1)");

    CHECK(show(4, "place").at(5, 2, 1) == 2);

    folder.write("mine.cl", "stage Pixel mine(Image in, int x, int y) { return 2 * at(in, x, y); }");
    while (session->shown_variable_problem().empty()) settle();
    CHECK_THAT(session->shown_variable_problem(), says("'place'"));
    CHECK(picture().at(1, 1) == 202);
    session->show_variable(std::nullopt);
    CHECK(session->shown_variable_problem().empty());
}

TEST_CASE_METHOD(DebuggerFixture, "a repeated pass is traced in its last turn", "[debugger]") {
    open_code(
        "//@ repeat = 3\n"
        "stage float mine(Image in, int x, int y) {\n"
        "    const float right = value_at(in, x + 1, y);\n"
        "    return 2 * right;\n"
        "}\n");
    CHECK(picture().at(0, 0) == 24);
    const PixelTrace found = trace(0, 0);
    CHECK(values_on(found, 4) == "return = 24");
    CHECK_THAT(found.note, says("last turn"));
    CHECK(show(3, "right").at(0, 0) == 12);
}

TEST_CASE_METHOD(DebuggerFixture, "a simulation is traced in its current state, and runs on unchanged",
                 "[debugger]") {
    file = folder.write("mine.cl",
                        "stage float start(int x) { return x; }\n"
                        "stage float grow(Image now, int x, int y, uint frame) {\n"
                        "    const float before = value_at(now, x, y);\n"
                        "    return before + 10;\n"
                        "}\n");
    open(folder.write("chain.toml", R"(format = 1
[[stage]]
name = "state"
use = "mine.cl:start"
next = "grow"
[[stage]]
name = "grow"
use = "mine.cl:grow"
)"),
         {});
    const auto simulation = session->prepared()->run.simulation();
    session->prepared()->run.render({.steps = 3});
    const PixelTrace found = trace(4, 0, 3);
    CHECK(values_on(found, 2) == "x = 4; y = 0; frame = 3");
    CHECK(values_on(found, 3) == "before = 34");
    CHECK_THAT(found.note, says("next step"));
    CHECK(show(4, "return").at(4, 0) == 44);
    CHECK(session->prepared()->run.render({.steps = 1}).at(4, 0) == 54);
    CHECK(values_on(trace(4, 0, 3), 3) == "before = 44");

    session->show_variable(std::nullopt);
    settle();
    CHECK(session->prepared()->run.simulation() == simulation);
    CHECK(simulation->steps() == 4);
    CHECK(picture().at(4, 0) == 44);
}

TEST_CASE_METHOD(DebuggerFixture,
                 "a trace reads the frame in view, and the earlier frames that the window has kept",
                 "[debugger]") {
    open_code(R"(stage float clock(int x, uint frame) { return frame * frame; }
stage float mine(Image clock, int x, int y,
                 Image before  // = clock[-1]
) {
    const float now = value_at(clock, x, y), then = value_at(before, x, y);
    return now - then;
})");
    for (frame_inputs.frame = 0; frame_inputs.frame < 4; ++frame_inputs.frame) {
        session->prepared()->run.render(frame_inputs);
        const std::uint32_t frame = frame_inputs.frame;
        if (frame < 2) continue;
        CHECK(values_on(trace(0, 0, 5), 5) ==
              fmt::format("now = {}; then = {}", frame * frame, (frame - 1) * (frame - 1)));
    }
}

TEST_CASE_METHOD(DebuggerFixture, "another pixel, line or value is traced without a build", "[debugger]") {
    file = folder.write("mine.cl",
                        "stage float mine(Image in, int x, int y, float gain) {\n"
                        "    return gain * value_at(in, x, y);\n"
                        "}\n");
    Request wanted = request(file, numbered_picture(size), std::nullopt);
    Debugger debugger(engine);
    debugger.follow(wanted, engine.prepare(debugger.without_printing(wanted)));
    CHECK_FALSE(debugger.trace({file, 1, 0, 0}, {}, false, {}));
    CHECK(values_on(debugger.trace({file, 1, 0, 0}, {}, true, {}).value(), 2) == "return = 0");
    CHECK(values_on(debugger.trace({file, 3, 1, 1}, {}, false, {}).value(), 2) == "return = 731");
    apply_setting(wanted.chain, "gain=2");
    debugger.follow(wanted, engine.prepare(debugger.without_printing(wanted)));
    CHECK(values_on(debugger.trace({file, 2, 1, 1}, {}, false, {}).value(), 2) == "return = 1462");
}

TEST_CASE_METHOD(DebuggerFixture, "a stage after the shown one is preflighted before it is traced",
                 "[debugger]") {
    uses_preflight = true;
    open_code(
        "stage float early(Image in, int x, int y) { return x; }\n"
        "stage float mine(Image early, int x, int y, int address  // = 0\n"
        ") { return address > 0 && x == 31 ? *(global int*)(size_t)address : 0; }\n");
    session->workspace().choose_stage("mine/early");
    CHECK(values_on(trace(3, 0, 3), 2) == "x = 3; y = 0; address = 0");
    session->workspace().with_document([](Document& document) {
        document.edit(edit::Set{"mine", "address", 8.0});
    });
    const PixelTrace found = trace(31, 0, 3);
    CHECK(found.lines.empty());
    CHECK_THAT(found.note, says("crashed"));
}

TEST_CASE_METHOD(DebuggerFixture, "a wild read whose value is unused gets a note, and does not crash a trace",
                 "[debugger]") {
    uses_preflight = true;
    const std::string stage =
                          "stage float mine(Image in, int x, int y) {\nfloat w[4] = {x, 2, 3, 4};\n"
                          "const float unused = w[INDEX];\nreturn 1; }",
                      kernel =
                          "kernel void mine(global const float* w, global float* out, int width) {\n"
                          "const int x = get_global_id(0), y = get_global_id(1);\n"
                          "const float unused = w[INDEX];\nout[y * width + x] = 1; }";
    const std::string code = GENERATE_REF(stage, kernel);
    const auto with_index = [&](std::string_view index) {
        return std::string(code).replace(code.find("INDEX"), 5, index);
    };
    open_code(with_index("x % 4"));
    CHECK(values_on(trace(3, 0), 3) == (code == stage ? "unused = 4" : "unused = 3"));
    open_code(with_index("x * y * (1L << 50)"));
    CHECK(picture().at(31, 7) == 1);
    CHECK_THAT(trace(31, 7).note, says("crashed"));
}

TEST_CASE_METHOD(DebuggerFixture, "code that a macro makes gets a note, and the rest is traced",
                 "[debugger]") {
    open_code(R"(#define MAKE(name) float name(float v) { return inner(v); }
float inner(float v) { return v + 1; }
MAKE(outer)
stage float mine(Image in, int x, int y) { return outer(x); }
)");
    const PixelTrace found = trace(2, 0);
    CHECK(values_on(found, 4) == "x = 2; y = 0; return = 3");
    CHECK_THAT(found.note, says("'inner', 'outer'"));

    open_code("#define WHOLE stage float mine(Image in, int x, int y) { return x; }\nWHOLE\n");
    CHECK_THAT(trace(2, 0).note, says("a macro makes it"));
}

TEST_CASE_METHOD(DebuggerFixture, "inputs that are opened with a reader arrive in order", "[debugger]") {
    open("image", numbered_picture(size));
    for (const int width : {3, 5})
        session->open_input([width] {
            std::this_thread::sleep_for(std::chrono::milliseconds(width == 3 ? 50 : 0));
            return Input{"input", ImageHandle(numbered_picture({width, 2}))};
        });
    settle();
    CHECK(session->workspace().request().inputs.back().image->size == Size{5, 2});
}

// A driver takes half a second for each pass. So every pass is rewritten and checked by the front end, and
// the device runs the last one of each pipeline, or the step of a simulation.
TEST_CASE_METHOD(DebuggerFixture, "all the built-in stages, demos and starters can be traced",
                 "[debugger][slow]") {
    Strings pipelines = catalogue.stage_names();
    pipelines.insert(pipelines.end(), catalogue.demo_names().begin(), catalogue.demo_names().end());
    for (const std::string starter : {"buffers", "filter", "generator", "kernel"})
        pipelines.push_back(folder.write(starter + ".cl", catalogue.starter(starter, ".cl")));
    std::set<std::pair<std::string, int>> rewritten;
    for (const std::string& pipeline : pipelines) {
        // These two stages read vectors, which the test card lacks.
        const bool reads_vectors = is_in_word_list(pipeline, "vectors magnitude");
        Chain chain = catalogue.open(reads_vectors ? "flow" : pipeline);
        if (reads_vectors) chain = edited(chain, edit::Add{pipeline}, catalogue.stage_finder());
        Request wanted{with_inputs(chain, 0)};
        wanted.inputs.resize(wanted.chain.inputs_needed(), test_card({64, 48}));
        wanted.sizing.bounds = {64, 48};
        const Graph graph = graph_of(wanted, catalogue);
        RewrittenPasses passes(engine.code(), 1);
        for (std::size_t i = 0; i < graph.size(); ++i) {
            const SourceLocation origin = graph[i].is_computed() ? graph[i].pass().origin : SourceLocation{};
            if (origin.file.empty() || !rewritten.emplace(origin.file, origin.line).second) continue;
            CAPTURE(pipeline, graph[i].name);
            Graph copy = graph;
            const auto source = passes.append_traced(copy, {i}, origin.file);
            CHECK(source->notes.empty());
            CHECK(source->layout.counts.size() > 1);
        }
        const std::vector<std::size_t> states = states_of(graph);
        const SourceLocation origin =
            graph[states.empty() ? result_index(graph) : *graph[states[0]].next()].pass().origin;
        Debugger debugger(engine);
        debugger.follow(wanted, engine.prepare(wanted));
        const PixelTrace found = debugger.trace({origin.file, origin.line}, {}, true, {}).value();
        CAPTURE(pipeline, found.note);
        CHECK(line_of(found, origin.line).runs == 1);
        CHECK(
            std::ranges::any_of(found.lines, [](const TracedLine& line) { return !line.variables.empty(); }));
    }
}

}  // namespace
}  // namespace cleave
