#include <memory>
#include <opencv2/imgproc.hpp>

#include "bench/contender.hpp"

namespace cleave::bench {
namespace {

/// Mats holds the matrices that are reused between frames, so that no frame allocates memory. OpenCV writes
/// three channels, which is less work than four.
struct Mats {
    cv::Mat grid, table, resized, entries, spread, coloured, result;
};

void frame(Mats& m, Size size, bool use_colormap) {
    cv::resize(m.grid, m.resized, {size.width, size.height}, 0, 0, cv::INTER_CUBIC);
    m.resized.convertTo(m.entries, CV_8U, 256, -0.5);
    if (use_colormap) {
        cv::applyColorMap(m.entries, m.coloured, m.table);
    } else {
        cv::cvtColor(m.entries, m.spread, cv::COLOR_GRAY2RGB);
        cv::LUT(m.spread, m.table, m.coloured);
    }
    cv::blur(m.coloured, m.result, {3, 3}, {-1, -1}, cv::BORDER_REPLICATE);
}

}  // namespace

std::vector<Contender> opencv_contenders(const Image& grid, const ColourTable& table, int threads) {
    const Size size = headline.size;
    cv::setNumThreads(threads);
    std::vector<Contender> contenders;
    for (const bool use_colormap : {true, false}) {
        const auto m = std::make_shared<Mats>();
        m->grid = cv::Mat(grid.values, true).reshape(1, grid.size.height);
        ColourTable entries = table;
        cv::cvtColor(cv::Mat(static_cast<int>(entries.size()), 1, CV_8UC4, entries.data()), m->table,
                     cv::COLOR_RGBA2RGB);
        contenders.push_back({use_colormap ? "OpenCV, applyColorMap" : "OpenCV, LUT",
                              [=] { frame(*m, size, use_colormap); },
                              [=] {
                                  cv::Mat rgba;
                                  cv::cvtColor(m->result, rgba, cv::COLOR_RGB2RGBA);
                                  return from_rgba8(rgba.data, size, size.width);
                              },
                              -0.75});
    }
    return contenders;
}

}  // namespace cleave::bench
