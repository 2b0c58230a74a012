// This program times the field chain against Halide and OpenCV, in turns on the same cores, and checks every
// picture. Then pixel_stages.cpp compares ways to write a stage.
#include <CLI/CLI.hpp>
#include <algorithm>

#include "bench/contender.hpp"
#include "bench/pixel_stages.hpp"
#include "bench/turns.hpp"
#include "catalogue/catalogue_files.hpp"
#include "core/error.hpp"
#include "engine/engine.hpp"
#include "reference/reference.hpp"
#include "startup/drivers.hpp"

namespace cleave::bench {
namespace {

constexpr int frames_per_round = 15;

constexpr std::array<Task, 3> other_tasks{
    {{{517, 301}, {1877, 1063}}, {{960, 540}, {3840, 2160}}, {{480, 270}, {3840, 2160}}}};

struct Entry {
    Contender contender;
    Task task;
    Rounds rounds;  ///< These are the median times of the rounds, in ms.
};

class Race {
public:
    explicit Race(const std::string& shape)
        : executor_(choose_device(start_drivers(), "cpu")), shape_(shape_named(shape)) {
        const Image grid = reference::rough_grid(headline.grid);
        add_cleave("fused", headline);
        add_cleave("split", headline);
        for (Contender& peer : halide_contenders(grid, table()))
            entries_.push_back({std::move(peer), headline});
        for (Contender& peer :
             opencv_contenders(grid, table(), static_cast<int>(executor_.device().compute_units)))
            entries_.push_back({std::move(peer), headline});
        for (const Task& task : other_tasks) add_cleave("fused", task);
    }

    void run(int rounds) {
        for (int round = 0; round < rounds; ++round)
            for (Entry& entry : entries_)
                entry.rounds.push_back(take_turn(entry.contender.frame, frames_per_round));
    }

    void check_pictures() const {
        for (const auto& [contender, task, rounds] : entries_) {
            const auto bounds = reference::field(reference::rough_grid(task.grid),
                                                 {task.size, contender.a, &table(), {0, 1}});
            if (const auto wrong =
                    reference::first_wrong(contender.picture(), bounds, 2.0 / 255, contender.border))
                throw Error("{} drew a wrong picture: {}", contender.name, *wrong);
        }
    }

    void report() const {
        const Device& device = executor_.device();
        fmt::print("{}, {} cores, driver {}. Every picture is within 2/255 of the reference.\n\n",
                   device.name, device.compute_units, device.driver);
        fmt::print("| contender | from | to | ms a frame |\n|---|---|---|---|\n");
        for (const auto& [contender, task, rounds] : entries_)
            fmt::print("| {} | {}×{} | {}×{} | {:.3f} |\n", contender.name, task.grid.width, task.grid.height,
                       task.size.width, task.size.height, median(rounds));

        print_ratio_heading();
        const Entry& fused = fastest("cleave fused", headline);
        compare("fused / Halide", fused, fastest("Halide", headline), 0.5);
        compare("split / OpenCV", fastest("cleave split", headline), fastest("OpenCV", headline), 0.25);
        for (const Task& task : other_tasks)
            compare(fmt::format("fused per pixel, {}×{} to {}×{} / headline", task.grid.width,
                                task.grid.height, task.size.width, task.size.height),
                    fastest("cleave fused", task), fused, 1.3);
    }

private:
    const ColourTable& table() const { return catalogue_.table("viridis"); }

    void add_cleave(const std::string& variant, Task task) {
        Request request{with_inputs(catalogue_.open("field"), 1),
                        {{"grid", ImageHandle(reference::rough_grid(task.grid))}},
                        variant,
                        "",
                        {task.size},
                        shape_,
                        Sink::Rgba8Buffer};
        apply_setting(request.chain, "min=0");
        apply_setting(request.chain, "max=1");
        const auto prepared = Engine(catalogue_, executor_).prepare(request);
        const auto frame = [=, this] {
            prepared->run.enqueue({});
            executor_.queue().finish();
        };
        entries_.push_back(
            {{"cleave " + variant, frame, [=, this] { return executor_.download(prepared->run.result()); }},
             task});
    }

    const Entry& fastest(std::string_view name, Task task) const {
        return *std::ranges::min_element(entries_, {}, [&](const Entry& entry) {
            return entry.task == task && entry.contender.name.starts_with(name) ? median(entry.rounds)
                                                                                : INFINITY;
        });
    }

    /// Prints the ratio of two entries' times per pixel.
    static void compare(std::string_view measure, const Entry& ours, const Entry& theirs, double target) {
        const double pixels =
            static_cast<double>(ours.task.size.area()) / static_cast<double>(theirs.task.size.area());
        print_ratio(measure, ratios(ours.rounds, theirs.rounds, 1 / pixels), target);
    }

    Catalogue catalogue_ = load_catalogue();
    Executor executor_;
    Shape shape_;
    std::vector<Entry> entries_;
};

}  // namespace
}  // namespace cleave::bench

int main(int argc, char** argv) {
    try {
        int rounds = 40;
        std::string shape = "cpu", only;
        CLI::App app("Times the field chain beside Halide and OpenCV, and some pixel stages");
        app.add_option("--rounds", rounds, "Turns that each contender takes")->check(CLI::PositiveNumber);
        app.add_option("--shape", shape, "The shape of cleave's kernels");
        app.add_option("--only", only, "Run one part")->check(CLI::IsMember({"field", "filters"}));
        CLI11_PARSE(app, argc, argv);
        if (only != "filters") {
            cleave::bench::Race race(shape);
            race.run(rounds);
            race.check_pictures();
            race.report();
        }
        // The stages get fewer rounds, because their frames take up to a hundred times longer.
        if (only != "field") cleave::bench::race_pixel_stages(cleave::shape_named(shape), (rounds + 3) / 4);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "peers: %s\n", cleave::describe(error).c_str());
        return 1;
    }
}
