// This is the textbook all-pairs force loop on one thread, which the `nbody` demo's kernel is measured
// against. `plain_nbody BODIES` prints the pairs per second of its best round.
#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>
#include <string_view>
#include <vector>

namespace {

constexpr int most_bodies = 1 << 20;
constexpr int rounds = 5;
constexpr float softening_squared = 0.0025f;

struct Body {
    float x, y, z, mass;
};

struct Acceleration {
    float x = 0, y = 0, z = 0;
};

std::vector<Body> scattered_bodies(int count) {
    std::mt19937 generator(1);
    std::uniform_real_distribution<float> place(-1.0f, 1.0f);
    std::vector<Body> bodies(static_cast<std::size_t>(count));
    for (Body& body : bodies) {
        body = {place(generator), place(generator), place(generator), 1.0f / static_cast<float>(count)};
    }
    return bodies;
}

void pull(const std::vector<Body>& bodies, std::vector<Acceleration>& accelerations) {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const Body self = bodies[i];
        Acceleration sum;
        for (const Body& other : bodies) {
            const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
            const float squared = dx * dx + dy * dy + dz * dz + softening_squared;
            const float strength = other.mass / (squared * std::sqrt(squared));
            sum.x += strength * dx;
            sum.y += strength * dy;
            sum.z += strength * dz;
        }
        accelerations[i] = sum;
    }
}

double best_pairs_a_second(int count) {
    const std::vector<Body> bodies = scattered_bodies(count);
    std::vector<Acceleration> accelerations(bodies.size());
    volatile float used = 0;  // Every result is added to this, so that none is optimised away.
    double best = 0;
    for (int round = 0; round < rounds; ++round) {
        const auto start = std::chrono::steady_clock::now();
        pull(bodies, accelerations);
        const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
        best = std::max(best, static_cast<double>(count) * count / std::max(seconds.count(), 1e-9));
        for (const Acceleration& a : accelerations) used = used + a.x + a.y + a.z;
    }
    return best;
}

// Returns 0 unless the whole text is a number.
int whole_number(std::string_view text) {
    int number = 0;
    const char* end = text.data() + text.size();
    return std::from_chars(text.data(), end, number).ptr == end ? number : 0;
}

}  // namespace

int main(int argc, char** argv) {
    const int count = argc == 2 ? whole_number(argv[1]) : 0;
    if (count < 1 || count > most_bodies) {
        std::fprintf(stderr, "usage: plain_nbody BODIES, from 1 to %d\n", most_bodies);
        return 2;
    }
    std::printf("%.0f\n", best_pairs_a_second(count));
    return 0;
}
