#include "media/table/table_points.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "media/selection.hpp"

namespace cleave {
namespace {

constexpr std::string_view across_words = "x lon long lng longitude longitudes east easting col column",
                           down_words = "y row", north_words = "lat latitude latitudes north northing";

struct PointColumns {
    std::size_t x, y, z;
};

/// Evenly spaced grid lines along one axis. Every coordinate in a column lies on one of them.
struct GridLines {
    double first = 0, step = 1, lines = 1;
    bool has_repeats = false;  ///< True if some line has more than one point.

    std::size_t line_of(double value) const { return std::llround((value - first) / step); }
};

/// Fits grid lines to a column. Coordinates are often rounded, so the step is refined with each further
/// coordinate.
GridLines fit_grid_lines(const Columns& columns, std::size_t column, const std::vector<std::size_t>& rows) {
    constexpr double tolerance = 0.15;  // This is a fraction of one step.
    const std::string name = number_and_name(columns.names, column);
    std::vector<double> values;
    for (const std::size_t row : rows)
        if (!std::isfinite(values.emplace_back(columns.at(row, column))))
            throw Error("point {} has no number in column {}", row + 1, name);
    std::ranges::sort(values);
    const double span = values.back() - values.front();
    const auto are_same = [&](double a, double b) { return b - a <= 1e-9 * span; };
    // NOLINTNEXTLINE(modernize-use-ranges): Clang 14, which builds the fuzzers, cannot compile that form
    values.erase(std::unique(values.begin(), values.end(), are_same), values.end());

    GridLines lattice{.first = values.front(), .has_repeats = values.size() < rows.size()};
    if (values.size() == 1) return lattice;
    lattice.step = span;
    for (std::size_t i = 1; i < values.size(); ++i)
        lattice.step = std::min(lattice.step, values[i] - values[i - 1]);
    for (std::size_t i = 1; i < values.size(); ++i) {
        lattice.lines += std::max(1.0, std::round((values[i] - values[i - 1]) / lattice.step));
        lattice.step = (values[i] - lattice.first) / (lattice.lines - 1);
    }
    const auto is_on_a_line = [&](double value) {
        return std::abs(std::remainder((value - lattice.first) / lattice.step, 1.0)) <= tolerance;
    };
    if (!std::ranges::all_of(values, is_on_a_line)) throw Error("column {} is not evenly spaced", name);
    return lattice;
}

/// Places the points on a grid. Throws an Error with only the cause unless they fill at least `least_share`
/// of it.
TableGrid gridded(const Columns& columns, PointColumns points, double least_share) {
    std::vector<std::size_t> rows;  // Leaves out rows with no numbers, such as a row of dashes for units.
    for (std::size_t row = 0; row < columns.rows; ++row) {
        const auto is_missing = [&](std::size_t column) { return std::isnan(columns.at(row, column)); };
        if (!is_missing(points.x) || !is_missing(points.y) || !is_missing(points.z)) rows.push_back(row);
    }
    const GridLines across = fit_grid_lines(columns, points.x, rows),
                    down = fit_grid_lines(columns, points.y, rows);
    const double cells = across.lines * down.lines;
    const bool line_up = (across.has_repeats && down.has_repeats) || std::min(across.lines, down.lines) == 1;
    if (!line_up || static_cast<double>(columns.rows) < least_share * cells)
        throw Error("they are scattered, with only {} of the {:g}x{:g} that their spacing asks for",
                    columns.rows, across.lines, down.lines);
    if (cells > static_cast<double>(max_pixels) || std::max(across.lines, down.lines) > max_side)
        throw Error("{:g}x{:g} is over the limit of {} cells", across.lines, down.lines, max_pixels);

    const Size size{static_cast<int>(across.lines), static_cast<int>(down.lines)};
    TableGrid grid{size, std::vector<double>(size.area(), NAN)};
    std::vector<bool> is_taken(size.area());
    const bool is_map = is_called(columns.names[points.y], north_words);
    for (const std::size_t row : rows) {
        const double x = columns.at(row, points.x), y = columns.at(row, points.y);
        const std::size_t line = is_map ? size.height - 1 - down.line_of(y) : down.line_of(y),
                          cell = line * size.width + across.line_of(x);
        if (is_taken.at(cell)) throw Error("({}, {}) comes more than once", x, y);
        is_taken[cell] = true;
        grid.values[cell] = columns.at(row, points.z);
    }
    return grid;
}

void note_grid(const Columns& columns, PointColumns points, Size size, DecodedImage& decoded) {
    const auto name = [&](std::size_t column) { return number_and_name(columns.names, column); };
    decoded.note(fmt::format("took column {} as a {}x{} grid, with column {} running right and {} running {}",
                             name(points.z), size.width, size.height, name(points.x), name(points.y),
                             is_called(columns.names[points.y], north_words) ? "up" : "down"));
}

/// Handles three columns whose names do not mark them as coordinates. They count as points only if the first
/// two clearly form a grid.
std::optional<TableGrid> grid_by_pattern(const Columns& columns, const std::vector<std::size_t>& numeric,
                                         DecodedImage& decoded) {
    const auto is_coordinate = [&](std::size_t i) {
        return columns.cell_counts[i].texts == 0 && !is_date_name(columns.names[i]) &&
               !columns.holds_compact_dates(i);
    };
    if (numeric.size() != 3 || !is_coordinate(numeric[0]) || !is_coordinate(numeric[1])) return std::nullopt;
    const PointColumns points{numeric[0], numeric[1], numeric[2]};
    std::optional<TableGrid> grid;
    try {
        grid = gridded(columns, points, columns.rows < 8 ? 1 : columns.rows < 32 ? 0.6 : 0.25);
    } catch (const Error&) {
        return std::nullopt;
    }
    // Too few points share a coordinate, so they lie along a line. A counter beside a flag is an example.
    if (columns.rows < 3 * static_cast<std::size_t>(std::max(grid->size.width, grid->size.height)) / 2 + 1)
        return std::nullopt;
    columns.refuse_text(points.z);
    note_grid(columns, points, grid->size, decoded);
    return grid;
}

}  // namespace

std::optional<TableGrid> grid_of_points(const Columns& columns, const ReadOptions& options,
                                        DecodedImage& decoded) {
    if (!options.index.empty()) return std::nullopt;
    std::vector<std::size_t> numeric;
    for (std::size_t i = 0; i < columns.names.size(); ++i)
        if (columns.holds_numbers(i)) numeric.push_back(i);
    const auto called = [&](std::string_view words) -> std::optional<std::size_t> {
        for (const std::string_view word : split(words, " "))
            for (const std::size_t i : numeric) {
                const std::string& name = columns.names[i];
                // This also matches "lat_deg".
                if (is_called(name.substr(0, name.find('_')), word)) return i;
            }
        return std::nullopt;
    };
    const auto x = called(across_words), y = called(north_words) ? called(north_words) : called(down_words);
    // pandas and R write row numbers in an unnamed column beside the named ones.
    if (numeric.size() > 1 && columns.names[numeric[0]].empty() && !columns.names[numeric[1]].empty())
        numeric.erase(numeric.begin());
    if (!x || !y) return options.column.empty() ? grid_by_pattern(columns, numeric, decoded) : std::nullopt;

    std::erase_if(numeric, [&](std::size_t i) {
        return is_index_name(columns.names[i]) || is_date_name(columns.names[i]);
    });
    if (!options.column.empty()) numeric = {index_of_choice(columns.names, options.column, "column")};
    std::erase_if(numeric, [&](std::size_t i) { return i == x || i == y; });
    // If there is no other value column, a named column of only missing values is used.
    for (std::size_t i = 0; i < columns.names.size() && numeric.empty() && options.column.empty(); ++i)
        if (!columns.names[i].empty() && columns.cell_counts[i].numbers + columns.cell_counts[i].texts == 0)
            numeric = {i};
    if (numeric.empty()) return std::nullopt;

    const PointColumns points{*x, *y, numeric[0]};
    for (const std::size_t column : {points.x, points.y, points.z}) columns.refuse_text(column);
    const std::string coordinates = fmt::format("columns {} and {}", number_and_name(columns.names, *x),
                                                number_and_name(columns.names, *y));
    std::optional<TableGrid> grid;
    try {
        grid = gridded(columns, points, 0.05);
    } catch (const Error& cause) {
        // The column is a series, such as one axis of an accelerometer.
        if (!options.column.empty()) return std::nullopt;
        throw Error(
            "{} hold points that make no grid: {}. Interpolate them onto one, or take one column with "
            "--column, or all as they are with --index none",
            coordinates, cause.what());
    }
    if (numeric.size() > 1)
        throw Error("{} hold points, and {} other columns their values; pick one with --column, such as {}",
                    coordinates, numeric.size(), number_and_name(columns.names, points.z));
    note_grid(columns, points, grid->size, decoded);
    return grid;
}

}  // namespace cleave
