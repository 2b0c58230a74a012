#include "media/colour/conversion.hpp"

#include <cmath>

#include "files/image_files.hpp"
#include "media/colour/profile.hpp"

namespace {

using cleave::ColourSpace;

const ColourSpace srgb_space{}, plain_light{ColourSpace::Transfer::Linear},
    p3_space{.primaries = ColourSpace::Primaries::P3},
    hlg_space{ColourSpace::Transfer::Hlg, ColourSpace::Primaries::Bt2020},
    pq_space{ColourSpace::Transfer::Pq, ColourSpace::Primaries::Bt2020};

Values converted(Values values, int channels, const ColourSpace& from, const ColourSpace& to) {
    cleave::Image image{{static_cast<int>(values.size()) / channels, 1}, channels, 0, std::move(values)};
    cleave::convert_colour(image, from, to);
    return image.values;
}

double farthest_apart(const Values& a, const Values& b) {
    double most = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const double apart = std::abs(a[i] - b.at(i));
        if (!(apart <= most)) most = std::isnan(apart) ? INFINITY : apart;
    }
    return most;
}

}  // namespace

TEST_CASE("colour: linear light takes sRGB's curve, on any number of threads") {
    Values light, signal;
    for (int i = 0; i <= 300'000; ++i) {
        const double value = i / 300'000.0;
        signal.push_back(static_cast<float>(value));
        light.push_back(
            static_cast<float>(value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4)));
    }
    CHECK(farthest_apart(converted(light, 1, plain_light, srgb_space), signal) < 2e-6);
    CHECK(farthest_apart(converted(signal, 1, srgb_space, plain_light), light) < 2e-6);
    CHECK(converted({-1, 0, 1, 50, INFINITY}, 1, plain_light, srgb_space) == Values{0, 0, 1, 1, 1});
}

TEST_CASE("colour: primaries change, by name or by profile, and alpha and gaps stay") {
    const Values wide = levels({200, 60, 40, 51}, 255), narrow = levels({217, 42, 23, 51}, 255);
    for (const ColourSpace& p3 : {p3_space, ColourSpace{.profile = cleave::profile_for(p3_space, false)}}) {
        CHECK(farthest_apart(converted(wide, 4, p3, srgb_space), narrow) < 1.0 / 255);
        CHECK(farthest_apart(converted(narrow, 4, srgb_space, p3), wide) < 1.0 / 255);
        CHECK(farthest_apart(converted({1, 0, 0, 1}, 4, p3, plain_light), {1.2249f, -0.0421f, -0.0196f, 1}) <
              1e-3);
        CHECK(std::isnan(converted({NAN}, 1, p3, srgb_space)[0]));
    }
}

TEST_CASE("colour: a profile serves both grey and RGBA") {
    const ColourSpace rgb = cleave::space_of(cleave::srgb_chromaticities, 2.0);
    const ColourSpace grey{.profile = cleave::profile_for(rgb, true)};
    REQUIRE(grey.profile.substr(16, 4) == "GRAY");
    for (const ColourSpace& space : {rgb, grey, ColourSpace{.profile = cleave::profile_for(grey, false)}}) {
        CHECK(farthest_apart(converted({0.5f}, 1, space, plain_light), {0.25f}) < 1e-4);
        CHECK(farthest_apart(converted({0.25f, 0.04f, 1, 1}, 4, plain_light, space), {0.5f, 0.2f, 1, 1}) <
              1e-4);
    }
}

TEST_CASE("colour: white is 203 nits in HLG and PQ, whose highlights are compressed and not clipped") {
    for (const auto& [space, white] : {std::pair{hlg_space, 0.75f}, std::pair{pq_space, 0.5807f}}) {
        CHECK(farthest_apart(converted({0, 1}, 1, srgb_space, space), {0, white}) < 1e-3);
        CHECK(farthest_apart(converted({white}, 1, space, plain_light), {1}) < 2e-3);
        const Values dim{0.6f, 0.3f, 0.1f, 1};
        CHECK(farthest_apart(converted(converted(dim, 4, srgb_space, space), 4, space, srgb_space), dim) <
              1e-4);
        const Values shown = converted({white, 0.8f, 0.9f, 1}, 1, space, srgb_space);
        CHECK(shown[0] > 0.89f);
        CHECK((shown[0] < shown[1] && shown[1] < shown[2] && shown[2] < shown[3]));
        CHECK(shown[3] > 0.9999f);
    }
}
