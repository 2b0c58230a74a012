#include <algorithm>
#include <array>
#include <thread>

#include "core/rounding.hpp"
#include "lessons/baselines/functions.hpp"

// This compiles a function once for each vector width. The widest that the CPU has is chosen at startup.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
#define CLEAVE_WIDEST_VECTORS [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define CLEAVE_WIDEST_VECTORS
#endif

namespace cleave::host {
namespace {

constexpr int max_radius = 32;
constexpr int block_pixels = 16;  // their sums fit in the vector registers
constexpr int block = block_pixels * rgba;
constexpr int least_rows_a_thread = 16;  // fewer rows would not be worth starting a thread

struct Tap {
    int dx, dy;
};

std::vector<Tap> disc_of(int radius) {
    std::vector<Tap> taps;
    for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx)
            if (dx * dx + dy * dy <= radius * radius) taps.push_back({dx, dy});
    return taps;
}

const float* clamped(const Picture& in, int x, int y) {
    return pixel(in, std::clamp(x, 0, in.width - 1), std::clamp(y, 0, in.height - 1));
}

float naive_mean(const Picture& in, int x, int y, int c, int r) {
    float sum = 0, count = 0;
    for (int dy = -r; dy <= r; ++dy)
        for (int dx = -r; dx <= r; ++dx)
            if (dx * dx + dy * dy <= r * r) {
                sum += clamped(in, x + dx, y + dy)[c];
                count += 1;
            }
    return sum / count;
}

/// Computes the means for one block of pixels. For each tap, `starts` points to what the row's first inner
/// pixel reads.
CLEAVE_WIDEST_VECTORS void block_means(const std::vector<const float*>& starts, std::ptrdiff_t offset,
                                       float* to) {
    const float share = 1 / static_cast<float>(starts.size());
    std::array<float, block> sum{};
    for (const float* start : starts) {
        const float* from = start + offset;
#pragma GCC unroll 64
        for (int i = 0; i < block; ++i) sum[i] += from[i];
    }
#pragma GCC unroll 64
    for (int i = 0; i < block; ++i) to[i] = sum[i] * share;
}

void border_mean(const Picture& in, const std::vector<Tap>& taps, int x, int y, float* to) {
    std::array<float, rgba> sum{};
    for (const Tap tap : taps) {
        const float* from = clamped(in, x + tap.dx, y + tap.dy);
        for (int c = 0; c < rgba; ++c) sum[c] += from[c];
    }
    for (int c = 0; c < rgba; ++c) to[c] = sum[c] / static_cast<float>(taps.size());
}

void tuned_rows(const Picture& in, const Picture& out, int radius, int first, int end) {
    const std::vector<Tap> taps = disc_of(radius);
    const int inner = in.width - 2 * radius;
    const bool has_blocks = inner >= block_pixels;
    std::vector<const float*> starts(taps.size());
    for (int y = first; y < end; ++y) {
        if (!has_blocks) {
            for (int x = 0; x < in.width; ++x) border_mean(in, taps, x, y, pixel(out, x, y));
            continue;
        }
        std::ranges::transform(taps, starts.begin(),
                               [&](Tap tap) { return clamped(in, radius + tap.dx, y + tap.dy); });
        for (int done = 0; done < inner; done += block_pixels) {
            const int x = std::min(done, inner - block_pixels);  // the last block overlaps the one before
            block_means(starts, x * rgba, pixel(out, radius + x, y));
        }
        for (int k = 0; k < radius; ++k)
            for (const int x : {k, in.width - 1 - k}) border_mean(in, taps, x, y, pixel(out, x, y));
    }
}

}  // namespace

void disc_naive(const Call& call) {
    const Picture &in = matching_input(call), &out = call.out;
    const int radius = whole_number(call, "radius", 0, max_radius);
    for (int y = 0; y < out.height; ++y)
        for (int x = 0; x < out.width; ++x)
            for (int c = 0; c < rgba; ++c) pixel(out, x, y)[c] = naive_mean(in, x, y, c, radius);
}

void disc_tuned(const Call& call) {
    const Picture &in = matching_input(call), &out = call.out;
    const int radius = whole_number(call, "radius", 0, max_radius);
    const auto cores = static_cast<int>(std::thread::hardware_concurrency());
    const int bands = std::max(1, std::min(cores, out.height / least_rows_a_thread));
    const int rows = ceil_div(out.height, bands);
    const auto run_band = [&](int band) {
        tuned_rows(in, out, radius, band * rows, std::min(out.height, (band + 1) * rows));
    };
    std::vector<std::jthread> threads;
    threads.reserve(bands);
    for (int band = 1; band < bands; ++band) threads.emplace_back(run_band, band);
    run_band(0);
}

}  // namespace cleave::host
