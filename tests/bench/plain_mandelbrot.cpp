// This is the textbook escape-time loop on one thread, which the `mandelbrot` demo's kernel is measured
// against. It prints the samples (pixels) per second of its best round.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace {

constexpr int rounds = 3;

struct View {
    int width, height;
    float centre_x, centre_y, view_height;
    int iterations;
};

int escape_time(float cx, float cy, int iterations) {
    float x = 0, y = 0;
    int count = 0;
    for (; count < iterations && x * x + y * y <= 4; ++count) {
        const float next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
    }
    return count;
}

void draw(const View& view, std::vector<int>& counts) {
    const auto width = static_cast<float>(view.width), height = static_cast<float>(view.height);
    const float pitch = view.view_height / height;
    std::size_t pixel = 0;
    for (int row = 0; row < view.height; ++row) {
        const float cy = view.centre_y - (static_cast<float>(row) + 0.5f - height / 2) * pitch;
        for (int column = 0; column < view.width; ++column) {
            const float cx = view.centre_x + (static_cast<float>(column) + 0.5f - width / 2) * pitch;
            counts[pixel++] = escape_time(cx, cy, view.iterations);
        }
    }
}

bool read(const char* text, float& value) {
    char* end = nullptr;
    value = std::strtof(text, &end);
    return end != text && *end == '\0';
}

bool read(const char* text, int& count) {
    char* end = nullptr;
    const long value = std::strtol(text, &end, 10);
    count = static_cast<int>(value);
    return *end == '\0' && value >= 1 && value <= 32768;
}

}  // namespace

int main(int argc, char** argv) {
    View view{};
    if (argc != 7 || !read(argv[1], view.width) || !read(argv[2], view.height) ||
        !read(argv[3], view.centre_x) || !read(argv[4], view.centre_y) || !read(argv[5], view.view_height) ||
        !read(argv[6], view.iterations)) {
        std::fputs("usage: plain_mandelbrot WIDTH HEIGHT CENTRE_X CENTRE_Y VIEW_HEIGHT ITERATIONS\n", stderr);
        return 2;
    }

    std::vector<int> counts(static_cast<std::size_t>(view.width) * static_cast<std::size_t>(view.height));
    double best = 0;
    for (int round = 0; round < rounds; ++round) {
        const auto start = std::chrono::steady_clock::now();
        draw(view, counts);
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        best = std::max(best, static_cast<double>(counts.size()) / taken.count());

        // The compiler must write a volatile, so it cannot skip computing any count.
        [[maybe_unused]] const volatile long long total = std::accumulate(counts.begin(), counts.end(), 0LL);
    }
    std::printf("%.0f\n", best);
}
