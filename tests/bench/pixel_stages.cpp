#include "bench/pixel_stages.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "bench/contender.hpp"
#include "bench/turns.hpp"
#include "catalogue/catalogue_files.hpp"
#include "core/error.hpp"
#include "engine/engine.hpp"
#include "reference/reference.hpp"
#include "startup/drivers.hpp"

namespace cleave::bench {
namespace {

constexpr int frames_per_round = 5;
constexpr double half_a_level = 0.51 / 255;

Image rough_picture(int channels) {
    Image grid = reference::rough_grid(headline.size);
    if (channels == 1) return grid;
    const std::vector<float>& v = grid.values;
    Image picture{grid.size, 4};
    for (std::size_t i = 0; i < v.size(); ++i)
        picture.values.insert(picture.values.end(), {v[i], v[v.size() - 1 - i], v[(i + 700) % v.size()], 1});
    return picture;
}

/// Returns the opaque RGBA8 picture, before rounding, in which each colour channel is `value(x, y, channel)`.
reference::Picture shown(const Image& in, const std::function<double(int, int, int)>& value) {
    reference::Picture out(in.size, 4);
    for (int y = 0; y < in.size.height; ++y)
        for (int x = 0; x < in.size.width; ++x)
            for (int c = 0; c < 4; ++c)
                out.put(x, y, c) = c == 3 ? 1 : std::clamp(value(x, y, c % in.channels), 0.0, 1.0);
    return out;
}

void check(const Contender& contender, const reference::Picture& right, double tolerance) {
    if (const auto wrong = reference::first_wrong(contender.picture(), {right, right}, tolerance))
        throw Error("{} drew a wrong picture: {}", contender.name, *wrong);
}

/// A Match holds the times of two contenders, round by round.
struct Match {
    std::string name;
    Rounds first, second;
    Rounds ratio() const { return ratios(first, second); }
};

class StageRace {
public:
    StageRace(Shape shape, int rounds)
        : executor_(choose_device(start_drivers(), "cpu")), shape_(shape), rounds_(rounds) {}

    void run(int channels) {
        picture_ = rough_picture(channels);
        kind_ = channels == 1 ? "one channel" : "colour";
        race_textbook();
        race_pointwise();
    }

    void report() const {
        fmt::print("\n| stages at 1920×1080, with every picture checked | ms a frame | the other's |\n");
        fmt::print("|---|---|---|\n");
        for (const auto* matches : {&textbook_, &pointwise_})
            for (const Match& match : *matches)
                fmt::print("| {} | {:.2f} | {:.2f} |\n", match.name, median(match.first),
                           median(match.second));

        print_ratio_heading();
        for (const Match& match : textbook_) print_ratio(match.name, match.ratio(), 10, true);
        for (const Match& match : pointwise_) print_ratio(match.name, match.ratio(), 1.5);
    }

private:
    /// Returns a contender that runs a user's file. It writes RGBA8, as the window does, because the cost of
    /// writing floats would hide that of the arithmetic.
    Contender users(const std::string& file) {
        const std::string pipeline = CLEAVE_BENCH_STAGES "/" + file;
        Request request{with_inputs(catalogue_.open(pipeline), 1),
                        {{"picture", ImageHandle::borrowing(picture_)}}};
        request.shape = shape_;
        request.sink = Sink::Rgba8Buffer;
        const auto prepared = Engine(catalogue_, executor_).prepare(request);
        const auto frame = [=, this] {
            prepared->run.enqueue({});
            executor_.finish();
        };
        return {pipeline, frame, [=, this] { return executor_.download(prepared->run.result()); }};
    }

    Match race(const std::string& name, const Contender& first, const Contender& second) const {
        Match match{fmt::format("{}, {}", name, kind_)};
        for (int round = 0; round < rounds_; ++round) {
            match.first.push_back(take_turn(first.frame, frames_per_round));
            match.second.push_back(take_turn(second.frame, frames_per_round));
        }
        return match;
    }

    void race_textbook() {
        const reference::Picture in(picture_);
        const reference::Picture right = shown(picture_, [&](int x, int y, int c) {
            const auto pair = [&](int dx, int dy) {
                return in.at(x + dx, y + dy, c) + in.at(x - dx, y - dy, c);
            };
            return 2 * in.at(x, y, c) - 0.2 * (pair(1, 0) + pair(0, 1)) - 0.05 * (pair(1, 1) + pair(1, -1));
        });
        const Contender textbook = users("sharpen.cl:textbook");
        for (const auto& [function, type] : {std::pair{"any_pixel", "Pixel"}, {"in_colour", "float3"}}) {
            const Contender ours = users(fmt::format("sharpen.cl:{}", function));
            textbook_.push_back(race(fmt::format("3×3 textbook kernel / stage on {}", type), textbook, ours));
            check(ours, right, half_a_level);
        }
        check(textbook, right, half_a_level);
    }

    void race_pointwise() {
        const Contender five = users("tones.toml"), one = users("tones.cl:gain");
        pointwise_.push_back(race("five pointwise stages / one", five, one));
        const auto gained = [&](int x, int y, int c) { return 1.1 * picture_.at(x, y, c); };
        const auto toned = [&](int x, int y, int c) {
            const double v = std::clamp((gained(x, y, c) - 0.5) * 1.2 + 0.5, 0.0, 1.0);
            return 1 - v * v * (3 - 2 * v);
        };
        check(one, shown(picture_, gained), half_a_level);
        check(five, shown(picture_, toned), half_a_level);
    }

    Catalogue catalogue_ = load_catalogue();
    Executor executor_;
    Shape shape_;
    int rounds_;
    Image picture_;
    std::string kind_;
    std::vector<Match> textbook_, pointwise_;
};

}  // namespace

void race_pixel_stages(Shape shape, int rounds) {
    StageRace race(shape, rounds);
    for (const int channels : {1, 4}) race.run(channels);
    race.report();
}

}  // namespace cleave::bench
