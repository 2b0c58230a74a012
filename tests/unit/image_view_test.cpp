// These tests cover ImageView, which borrows an array of pixels.

#include "core/image/image_view.hpp"
#include "support/catch.hpp"

namespace cleave {
namespace {

TEST_CASE("a view reads any sample type as floats, and gives RGB an alpha") {
    const std::array<std::uint8_t, 6> bytes{255, 0, 51, 0, 102, 255};
    const Image colour = copy_of({bytes.data(), SampleType::UInt8, {2, 1}, 3});
    CHECK(colour.values == std::vector<float>{1, 0, 0.2f, 1, 0, 0.4f, 1, 1});
    CHECK(colour.depth == 8);
    const std::array<std::uint16_t, 2> words{65535, 13107};
    CHECK(copy_of({words.data(), SampleType::UInt16, {1, 2}, 1}).values == std::vector<float>{1, 0.2f});
    const std::array doubles{-2.5, 7.0};
    CHECK(finite_range(ImageView(doubles.data(), SampleType::Float64, {2, 1}, 1)) == Range{-2.5, 7});
}

TEST_CASE("strides flip, transpose and crop an array without copying it") {
    const std::array<float, 6> values{1, 2, 3, 4, 5, 6};
    const auto seen = [](const float* first, Size size, ImageView::Strides strides) {
        return copy_of({first, SampleType::Float32, size, 1, strides}).values;
    };
    CHECK(seen(&values[3], {3, 2}, {-12, 4}) == std::vector<float>{4, 5, 6, 1, 2, 3});
    CHECK(seen(values.data(), {2, 3}, {4, 12}) == std::vector<float>{1, 4, 2, 5, 3, 6});
    const ImageView corner = ImageView(values.data(), SampleType::Float32, {3, 2}, 1).part({1, 1, {2, 1}});
    std::vector<float> scratch;
    CHECK(corner.row(0, scratch).data() == &values[4]);
}

TEST_CASE("an array that cannot be a picture is refused") {
    const float value = 0;
    CHECK_THROWS_WITH(ImageView(&value, SampleType::Float32, {1, 1}, 5), says("1 to 4 channels"));
    CHECK_THROWS_WITH(ImageView(&value, SampleType::Float32, {0, 1}, 1), says("would be 0x1"));
    CHECK_THROWS_WITH(ImageView(nullptr, SampleType::Float32, {1, 1}, 1), says("null"));
}

}  // namespace
}  // namespace cleave
