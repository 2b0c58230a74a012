// Tests on real files from other programs. The samples are optional and live outside the project, so these
// cases are hidden from a plain run, and ctest runs them as a separate test.
#include <algorithm>
#include <iostream>

#include "files/image_files.hpp"
#include "support/image_in.hpp"

using namespace cleave;
namespace fs = std::filesystem;

TEST_CASE("published samples load", "[.][samples]") {
    const fs::path samples = fs::path(CLEAVE_SAMPLES).lexically_normal();
    if (!fs::is_directory(samples)) {
        std::cout << "SKIPPED: there are no samples in " << samples.string() << '\n';
        return;
    }

    SECTION("a grid keeps its values") {
        const Image topography = image_in(samples / "grids/topobathy.topo.npy");
        CHECK(topography.size == Size{120, 91});
        CHECK(std::ranges::min(topography.values) == -1437);
        CHECK(std::ranges::max(topography.values) == 2205);
        CHECK(image_in(samples / "grids/topobathy.latitude.npy").size == Size{91, 1});
    }

    SECTION("photographs have their size, channels and depth") {
        const auto [name, width, height, channels, depth] = GENERATE(table<std::string, int, int, int, int>({
            {"photos/chelsea.png", 451, 300, 4, 8},
            {"photos/camera.png", 512, 512, 1, 8},
            {"photos/rocket.jpg", 640, 427, 4, 8},
            {"photos/venice.hdr", 1024, 512, 4, 0},
            {"exif/hopper_gray.jpg", 128, 128, 1, 8},
            {"exif/pil_sample_cmyk.jpg", 100, 100, 4, 8},
            {"exif/progressive_cat.jpg", 320, 240, 4, 8},
        }));
        const Image image = image_in(samples / name);
        CHECK(image.size == Size{width, height});
        CHECK(image.channels == channels);
        CHECK(image.depth == depth);
    }

    SECTION("each PNG of PngSuite has the depth in its name, and survives being written") {
        const ScratchFolder folder;
        int count = 0;
        for (const auto& entry : fs::directory_iterator(samples / "pngsuite")) {
            if (entry.path().extension() != ".png") continue;
            INFO(entry.path());
            const Image image = image_in(entry.path());
            CHECK(image.depth == (entry.path().stem().string().ends_with("16") ? 16 : 8));
            write_image(folder / "copy.png", image, {image.depth});
            CHECK(image_in(folder / "copy.png").values == image.values);
            ++count;
        }
        CHECK(count > 100);
    }
}
