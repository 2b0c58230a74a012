// Compiles the Halide peer for this processor, ahead of time: in one process, Halide's LLVM and PoCL's clash.
// Usage: halide_generator LIBRARY_PREFIX BAND LANES
#include <Halide.h>

#include <filesystem>
#include <string>

#include "bench/contender.hpp"

namespace cleave::bench {
namespace {

using Halide::cast;
using Halide::Expr;
using Halide::Func;
using Halide::Var;

/// Returns the Catmull-Rom weights of the samples at -1, 0, 1 and 2, for the fraction t.
std::vector<Expr> catmull_rom(const Expr& t) {
    return {((-0.5f * t + 1) * t - 0.5f) * t, (1.5f * t - 2.5f) * t * t + 1, ((-1.5f * t + 2) * t + 0.5f) * t,
            (0.5f * t - 0.5f) * t * t};
}

struct Schedule {
    int band;   ///< Each parallel task computes this many rows.
    int lanes;  ///< This is the vector width of the averaging.
};

/// Returns the field chain in Halide. Sizes are constants, rows slide within each band, and red and blue
/// share one 32-bit sum. It extends the source past the edges instead of the output, which changes only the
/// outermost pixels.
Func field(const Halide::ImageParam& grid, const Halide::ImageParam& table, Schedule schedule) {
    const Size from = headline.grid, size = headline.size;
    const Var x, y, band, row;
    const auto position = [](const Var& i, int samples, int outputs) {
        return (i + 0.5f) * (static_cast<float>(samples) / static_cast<float>(outputs)) - 0.5f;
    };
    const auto fraction = [](const Expr& at) { return at - Halide::floor(at); };
    const Expr u = position(x, from.width, size.width), v = position(y, from.height, size.height);

    Func source = Halide::BoundaryConditions::repeat_edge(grid), column, across, widened, coloured, result;
    column(x) = cast<int>(Halide::floor(u));
    across(x) = Halide::Tuple(catmull_rom(fraction(u)));
    const Expr i = Halide::unsafe_promise_clamped(column(x), -2, from.width + 2 * schedule.lanes),
               j = cast<int>(Halide::floor(v));
    const std::vector<Expr> down = catmull_rom(fraction(v));
    Expr wide = 0.0f, value = 0.0f;
    for (int k = 0; k < 4; ++k) wide += across(x)[k] * source(i + k - 1, y);
    widened(x, y) = wide;
    for (int k = 0; k < 4; ++k) value += down[k] * widened(x, j + k - 1);
    coloured(x, y) = table(Halide::clamp(cast<int>(value * 256), 0, 255));

    std::array<Func, 2> row_sums;
    std::array<Expr, 2> sums;
    for (int c = 0; c < 2; ++c) {
        const auto halves = [&](int dx) { return coloured(x + dx, y) >> (8 * c) & 0xff00ff; };
        row_sums.at(c)(x, y) = halves(-1) + halves(0) + halves(1);
        sums.at(c) = row_sums.at(c)(x, y - 1) + row_sums.at(c)(x, y) + row_sums.at(c)(x, y + 1);
    }
    const auto ninth = [](const Expr& sum) {
        return cast<std::uint32_t>((cast<std::uint16_t>(sum) + 4) / 9);
    };
    result(x, y) =
        ninth(sums[0]) | ninth(sums[1]) << 8 | ninth(sums[0] >> 16) << 16 | cast<std::uint32_t>(255) << 24;

    result.bound(x, 0, size.width)
        .bound(y, 0, size.height)
        .split(y, band, row, schedule.band)
        .parallel(band)
        .vectorize(x, schedule.lanes);
    column.compute_root().vectorize(x, 16);
    across.compute_root().vectorize(x, 16);
    source.compute_at(result, band).vectorize(Halide::_0, 16);
    widened.compute_at(result, band).vectorize(x, 16);
    coloured.store_at(result, band).compute_at(result, row).vectorize(x, 16);
    for (Func& row_sum : row_sums)
        row_sum.store_at(result, band).compute_at(result, row).vectorize(x, schedule.lanes);
    return result;
}

void compile(const std::string& prefix, Schedule schedule) {
    // The buffers get constant shapes and a known alignment, as they would have in Halide's JIT.
    const auto fix = [](Halide::OutputImageParam buffer, Size size) {
        buffer.set_host_alignment(64).dim(0).set_bounds(0, size.width);
        if (buffer.dimensions() == 2) buffer.dim(1).set_bounds(0, size.height).set_stride(size.width);
    };
    const Halide::ImageParam grid(Halide::Float(32), 2, "grid"), table(Halide::UInt(32), 1, "table");
    fix(grid, headline.grid);
    fix(table, {256, 1});
    Func result = field(grid, table, schedule);
    fix(result.output_buffer(), headline.size);
    const Halide::Target target = Halide::get_host_target()
                                      .with_feature(Halide::Target::NoAsserts)
                                      .with_feature(Halide::Target::NoBoundsQuery);
    result.compile_to_static_library(prefix, {grid, table}, std::filesystem::path(prefix).filename(), target);
}

}  // namespace
}  // namespace cleave::bench

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    cleave::bench::compile(argv[1], {std::stoi(argv[2]), std::stoi(argv[3])});
}
