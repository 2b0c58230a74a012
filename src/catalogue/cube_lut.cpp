#include "catalogue/cube_lut.hpp"

#include <algorithm>
#include <cctype>
#include <cfloat>
#include <cmath>
#include <functional>
#include <span>

#include "core/error.hpp"
#include "language/parameter.hpp"

namespace cleave {
namespace {

using Words = std::span<const std::string_view>;

template <std::size_t Count>
std::array<float, Count> numbers_in(Words words) {
    std::array<float, Count> numbers{};
    for (std::size_t i = 0; i < std::min(Count, words.size()); ++i) {
        const auto number = parse_number(words[i]);
        if (!number || std::abs(*number) > FLT_MAX)
            throw Error("'{}' is not a number{}", words[i].substr(0, 40),
                        words[i].find(',') != std::string_view::npos
                            ? "; a .cube has decimal points, and spaces between numbers"
                            : "");
        numbers.at(i) = static_cast<float>(*number);
    }
    if (words.size() != Count) throw Error("there should be {} number(s) here, not {}", Count, words.size());
    return numbers;
}

/// Converts from video range, which puts black at 64/1023 and white at 940/1023.
float from_video_range(float level) {
    return static_cast<float>(std::clamp<double>((1023.0 * level - 64) / 876, -FLT_MAX, FLT_MAX));
}

/// Parses a .cube file one line at a time.
class CubeReader {
public:
    void read_line(std::string_view line) {
        const auto words = split(line.substr(0, line.find('#')), " \t");
        if (words.empty()) return;
        if (!std::isalpha(static_cast<unsigned char>(words[0][0])) || !cube_.entries.empty())
            return read_entry(words);
        read_keyword(lower_case(words[0]), Words(words).subspan(1));
    }

    CubeLut finish() {
        if (expected_entries() == 0)
            throw Error("it has no LUT_1D_SIZE or LUT_3D_SIZE, so it is not a .cube file");
        if (cube_.entries.size() < 3 * expected_entries())
            throw Error("it ends after {} of its {} entries", cube_.entries.size() / 3, expected_entries());
        // Adobe's DOMAIN_MIN and DOMAIN_MAX describe the file's input, so they apply to whichever part comes
        // first.
        CubeLut::Part& first = cube_.curves.size > 0 ? cube_.curves : cube_.lattice;
        first.low = low_.value_or(first.low);
        first.high = high_.value_or(first.high);
        if (takes_video_range_)
            for (auto* ends : {&first.low, &first.high})
                std::ranges::transform(*ends, ends->begin(), from_video_range);
        if (gives_video_range_) {
            const auto results =
                std::span(cube_.entries).subspan(cube_.lattice.size > 0 ? 3 * cube_.curves.size : 0);
            std::ranges::transform(results, results.begin(), from_video_range);
        }
        for (const CubeLut::Part& part : {cube_.curves, cube_.lattice})
            if (!std::ranges::equal(part.low, part.high, std::less{}))
                throw Error("its domain's minimum must be below its maximum");
        return std::move(cube_);
    }

private:
    std::size_t expected_entries() const {
        const std::size_t side = cube_.lattice.size;
        return cube_.curves.size + side * side * side;
    }

    void read_entry(Words words) {
        const auto rgb = numbers_in<3>(words);
        if (expected_entries() == 0) throw Error("an entry comes before LUT_1D_SIZE or LUT_3D_SIZE");
        if (cube_.entries.size() == 3 * expected_entries())
            throw Error("it has more than the {} entries that its size calls for", expected_entries());
        cube_.entries.insert(cube_.entries.end(), rgb.begin(), rgb.end());
    }

    static void read_size(CubeLut::Part& part, Words words, float max_size) {
        const float size = numbers_in<1>(words)[0];
        if (size < 2 || size > max_size || size != std::floor(size))
            throw Error("the size must be a whole number from 2 to {}, not {}", max_size, size);
        part.size = static_cast<int>(size);
    }

    static void read_range(CubeLut::Part& part, Words words) {
        const auto ends = numbers_in<2>(words);
        part.low.fill(ends[0]);
        part.high.fill(ends[1]);
    }

    void read_keyword(const std::string& keyword, Words words) {
        if (keyword == "lut_1d_size") return read_size(cube_.curves, words, 65536);
        if (keyword == "lut_3d_size") return read_size(cube_.lattice, words, 256);
        if (keyword == "lut_1d_input_range") return read_range(cube_.curves, words);
        if (keyword == "lut_3d_input_range") return read_range(cube_.lattice, words);
        if (keyword == "domain_min" || keyword == "domain_max") {
            (keyword == "domain_min" ? low_ : high_) = numbers_in<3>(words);
        } else if (keyword == "lut_in_video_range" || keyword == "lut_out_video_range") {
            const bool is_set = words.empty() || numbers_in<1>(words)[0] != 0;
            (keyword == "lut_in_video_range" ? takes_video_range_ : gives_video_range_) = is_set;
        } else if (keyword != "title") {
            // An unknown keyword might change what the numbers mean, so it cannot be ignored.
            throw Error("unknown keyword '{}'", keyword.substr(0, 40));
        }
    }

    CubeLut cube_;
    std::optional<std::array<float, 3>> low_, high_;
    bool takes_video_range_ = false, gives_video_range_ = false;
};

}  // namespace

CubeLut parse_cube(std::string_view text, const std::string& path) {
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    CubeReader reader;
    int line = 0;
    try {
        if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
            throw Error("it is UTF-16; save it as UTF-8");
        while (!text.empty()) {
            const std::size_t length = std::min(text.find_first_of("\r\n"), text.size());
            ++line;
            reader.read_line(text.substr(0, length));
            text.remove_prefix(length);
            text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
        }
        return reader.finish();
    } catch (const Error& error) {
        throw Error(SourceLocation{path, std::max(line, 1)}, "{}", error.what());
    }
}

}  // namespace cleave
