// Property tests with seeded random data: whatever is written must read back, within the precision of its
// format.
#include <fmt/ranges.h>

#include <cmath>
#include <random>

#include "files/image_files.hpp"
#include "support/image_in.hpp"

using namespace cleave;

namespace {

class RandomData {
public:
    explicit RandomData(int seed) : random_(seed) {}

    int below(int limit) { return static_cast<int>(random_() % limit); }
    float fraction() { return static_cast<float>(below(1 << 24)) / (1 << 24); }
    float any_float() { return below(20) == 0 ? NAN : std::ldexp(fraction() - 0.5f, below(200) - 100); }

    template <typename Value>
    Image image(int channels, const Value& value) {
        Image made{{1 + below(40), 1 + below(40)}, channels};
        made.values.resize(made.size.area() * channels);
        std::ranges::generate(made.values, value);
        return made;
    }

private:
    std::mt19937 random_;
};

Image through(const std::string& name, const Image& image, int depth) {
    const ScratchFolder folder;
    write_image(folder / name, image, {depth});
    return image_in(folder / name);
}

}  // namespace

TEST_CASE("levels survive PNG and TIFF") {
    const std::string name = GENERATE("a.png", "a.tif");
    const int depth = GENERATE(8, 16), channels = GENERATE(1, 4), seed = GENERATE(range(0, 8));
    CAPTURE(name, depth, channels, seed);
    RandomData data(seed);
    const auto white = static_cast<float>((1 << depth) - 1);
    const Image image =
        data.image(channels, [&] { return static_cast<float>(data.below(1 << depth)) / white; });
    const Image loaded = through(name, image, depth);
    CHECK(loaded.depth == depth);
    CHECK(as_text(loaded) == as_text(image));
}

TEST_CASE("floats survive .npy and TIFF, missing ones too") {
    const std::string name = GENERATE("a.npy", "a.tiff");
    const int channels = GENERATE(1, 4), seed = GENERATE(range(0, 8));
    CAPTURE(name, channels, seed);
    RandomData data(seed);
    const Image image = data.image(channels, [&] { return data.any_float(); });
    CHECK(as_text(through(name, image, 32)) == as_text(image));
}

TEST_CASE("HDR is rounded to the nearest of its 8-bit steps, however bright") {
    RandomData data(GENERATE(range(0, 8)));
    const Image image = data.image(1, [&] { return std::ldexp(data.fraction(), data.below(60) - 30); });
    const Image loaded = through("a.hdr", image, 0);
    REQUIRE(loaded.size == image.size);
    for (std::size_t i = 0; i < image.values.size(); ++i)
        REQUIRE(loaded.values[4 * i + 1] == Approx(image.values[i]).epsilon(1.0 / 255));
}

TEST_CASE("JPEG stays close, and shows transparency over black") {
    RandomData data(GENERATE(range(0, 8)));
    const Image image = data.image(4, [&] { return data.fraction(); });
    const Image loaded = through("a.jpg", image, 0);
    REQUIRE(loaded.size == image.size);
    double error = 0;
    for (std::size_t i = 0; i < image.values.size(); ++i)
        if (i % 4 < 3) error += std::abs(loaded.values[i] - image.values[i] * image.values[i | 3]);
    CHECK(error / static_cast<double>(3 * image.size.area()) < 5.0 / 255);
}

TEST_CASE("a grid survives any mix of a table's punctuation and trimmings") {
    const int seed = GENERATE(range(0, 300));
    RandomData data(seed);
    Image grid = data.image(1, [&] { return data.any_float(); });
    if (grid.size.width < 3 || grid.size.height < 3) return;
    const std::string separator = std::array{",", ";", "\t", "  "}.at(data.below(4));
    const std::string end = (data.below(4) == 0 ? separator : "") + (data.below(2) == 0 ? "\r\n" : "\n");
    const bool has_commas = separator != "," && data.below(2) == 0, has_header = data.below(2) == 0;
    const bool has_index = has_header && data.below(2) == 0;

    std::string text = std::array{"", "\xef\xbb\xbf", "# a comment\n\n", "Survey\n"}.at(data.below(4));
    const auto add_row = [&](const std::string& index, const auto& cell_at) {
        std::vector<std::string> cells(has_index ? 1 : 0, index);
        for (int x = 0; x < grid.size.width; ++x) cells.push_back(cell_at(x));
        text += fmt::format("{}{}{}", fmt::join(cells, separator), end, data.below(10) == 0 ? "\n" : "");
    };
    if (has_header) add_row("index", [](int x) { return fmt::format("\"V{}\"", x); });
    for (int y = 0; y < grid.size.height; ++y) {
        add_row(std::to_string(y), [&](int x) {
            std::string cell = fmt::format("{:.9g}", grid.at(x, y));
            if (has_commas) std::ranges::replace(cell, '.', ',');
            return cell;
        });
    }
    CAPTURE(seed, text.substr(0, 2000));
    CHECK(as_text(read_bytes(text)) == as_text(grid));
}

TEST_CASE("an alpha that is 1 but for rounding does not darken a file without alpha") {
    const Image image{{1, 1}, 4, 8, {64.500004f / 255, 0, 0, 0.99999988f}};
    CHECK(through("a.tif", image, 8).values[0] == 65.0f / 255);
}
