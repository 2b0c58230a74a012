#include <fmt/format.h>

#include <memory>
#include <opencv2/imgproc.hpp>

#include "bench/filters.hpp"

namespace cleave::bench {
namespace {

constexpr int edges = cv::BORDER_REPLICATE;

/// Mats holds the matrices that are reused between frames, so that no frame allocates memory.
struct Mats {
    cv::Mat in, dx, dy, out;
};

Image opaque_image(const cv::Mat& values) {
    cv::Mat all = values;
    if (values.channels() == 4) cv::cvtColor(values, all, cv::COLOR_RGBA2RGB);
    if (values.channels() > 1) cv::cvtColor(all.clone(), all, cv::COLOR_RGB2RGBA);
    return {{all.cols, all.rows}, all.channels(), 0, all.reshape(1, 1)};
}

template <class Filter>
Contender contender(const cv::Mat& in, const Filter& filter) {
    const auto m = std::make_shared<Mats>(Mats{in});
    return {"OpenCV", [=] { filter(*m); }, [=] { return opaque_image(m->out); }};
}

void sobel(Mats& m) {
    cv::Sobel(m.in, m.dx, CV_32F, 1, 0, 3, 1, 0, edges);
    cv::Sobel(m.in, m.dy, CV_32F, 0, 1, 3, 1, 0, edges);
    cv::magnitude(m.dx, m.dy, m.out);
}

}  // namespace

std::vector<FilterPeer> opencv_filters(const Image& picture, int threads) {
    cv::setNumThreads(threads);
    const cv::Mat in = cv::Mat(picture.values, true).reshape(picture.channels, picture.size.height);
    std::vector<FilterPeer> peers;
    const auto add = [&](const char* stage, const char* name, int value, const auto& filter) {
        peers.push_back({stage, {fmt::format("{}={}", name, value)}, contender(in, filter)});
    };
    for (const int sigma : {2, 8})
        add("gaussian", "sigma", sigma, [=](Mats& m) {
            cv::GaussianBlur(m.in, m.out, {8 * sigma + 1, 8 * sigma + 1}, sigma, sigma, edges);
        });
    for (const int radius : {1, 2})  // OpenCV has no wider median for floats.
        add("median", "radius", radius, [=](Mats& m) { cv::medianBlur(m.in, m.out, 2 * radius + 1); });
    peers.push_back({"sobel", {}, contender(in, sobel)});
    for (const int radius : {1, 8}) {
        const cv::Mat square = cv::getStructuringElement(cv::MORPH_RECT, {2 * radius + 1, 2 * radius + 1});
        add("dilate", "radius", radius, [=](Mats& m) { cv::dilate(m.in, m.out, square); });
    }

    // OpenCV's bilateral filter takes three channels, not four. It adds their differences, whereas cleave
    // takes the mean.
    cv::Mat fewer = in;
    if (in.channels() == 4) cv::cvtColor(in, fewer, cv::COLOR_RGBA2RGB);
    const auto bilateral = [](Mats& m) {
        cv::bilateralFilter(m.in, m.out, 9, 0.1 * m.in.channels(), 3, edges);
    };
    peers.push_back(
        {"bilateral", {"radius=4", "sigma_space=3", "sigma_color=0.1"}, contender(fewer, bilateral)});
    return peers;
}

}  // namespace cleave::bench
