#include "media/table/table.hpp"

#include <algorithm>
#include <locale>

#include "media/decoding.hpp"
#include "media/pixels/to_float.hpp"
#include "media/table/table_points.hpp"
#include "media/table/table_series.hpp"

namespace cleave {
namespace {

/// Excel's "Unicode Text" and PowerShell's redirected output are UTF-16.
bool is_utf16(std::string_view bytes) {
    return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::string from_utf16(std::string_view bytes) {
    const std::endian order = bytes[0] == '\xff' ? std::endian::little : std::endian::big;
    std::u16string units(bytes.size() / 2, 0);
    for (std::size_t i = 0; i < units.size(); ++i) units[i] = load<char16_t>(&bytes[2 * i], order);
    std::u8string text(3 * units.size(), 0);
    std::mbstate_t state{};
    const char16_t *last = units.data() + units.size(), *read = nullptr;
    char8_t* written = nullptr;
    std::use_facet<std::codecvt<char16_t, char8_t, std::mbstate_t>>(std::locale::classic())
        .out(state, units.data(), last, read, text.data(), text.data() + text.size(), written);
    if (read != last || bytes.size() % 2 != 0) throw Error("it begins as UTF-16 text, but does not go on so");
    return {text.data(), written};
}

void note_heading(const Heading& heading, DecodedImage& decoded) {
    decoded.note(heading.header_line > 0 ? fmt::format("took line {} as the header", heading.header_line)
                                         : "took no line as a header");
    if (heading.skipped > 0)
        decoded.note(fmt::format("skipped {} other line(s) above the values, which begin at line {}",
                                 heading.skipped, heading.first_line));
}

/// Returns the value columns as a grid, laid out as they are in the file.
TableGrid grid_of_cells(const Table& table, const ReadOptions& options, DecodedImage& decoded) {
    const Columns& columns = table.columns;
    const std::vector<std::size_t> chosen = choose_columns(columns, options, decoded);
    decoded.description.series = find_series(table, chosen, options, decoded);
    if (chosen.size() > 1)
        decoded.note(fmt::format("took {} columns as a grid{}; --column picks one", chosen.size(),
                                 decoded.description.series ? ", or in a plot as x and y" : ""));
    TableGrid grid{checked_size(chosen.size(), columns.rows)};
    grid.values.reserve(grid.size.area());
    for (std::size_t row = 0; row < columns.rows; ++row)
        for (const std::size_t column : chosen) grid.values.push_back(columns.at(row, column));
    return grid;
}

}  // namespace

bool is_table(std::string_view head) {
    const auto is_binary = [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' ' && c != '\x1a'); };
    return is_utf16(head) || (std::ranges::none_of(head, is_binary) && !head.starts_with("YUV4MPEG2"));
}

DecodedImage decode_table(std::string_view bytes, const ReadOptions& options) {
    const std::string converted = is_utf16(bytes) ? from_utf16(bytes) : "";
    std::string_view text = is_utf16(bytes) ? converted : bytes;
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    if (text.ends_with('\x1a')) text.remove_suffix(1);  // DOS ends a file with this byte.
    if (text.starts_with("sep="))
        text.remove_prefix(std::min<std::size_t>(5, text.size()));  // This line is a hint for Excel.

    // An ESRI ASCII grid is text too, and would be mistaken for a table with a title.
    if (lower_case(text.substr(0, 6)).starts_with("ncols ") &&
        lower_case(text.substr(0, 200)).find("cellsize") != std::string::npos)
        throw Error("it is an ESRI ASCII grid; make a TIFF of it with gdal_translate");

    const Dialect dialect = find_dialect(text, options.decimal);
    const Heading heading = find_heading(text, dialect, options.header);
    const Table table(text, dialect, heading);
    const Columns& columns = table.columns;
    DecodedImage decoded;
    if (!options.header) note_heading(heading, decoded);
    if (dialect.decimal == ',' && !options.decimal) decoded.note("took commas as decimal marks");
    if (columns.gaps > 0) decoded.note(fmt::format("skipped empty rows in {} place(s)", columns.gaps));
    if (columns.total_line > 0) decoded.note(fmt::format("skipped line {} as a total", columns.total_line));
    auto grid = grid_of_points(columns, options, decoded);
    if (!grid) grid = grid_of_cells(table, options, decoded);

    read_numbers(decoded, options, [&values = grid->values, size = grid->size](ToFloatConverter& to_float) {
        Image image{size};
        image.values.reserve(values.size());
        for (const double value : values) image.values.push_back(to_float(value));
        return image;
    });
    return decoded;
}

}  // namespace cleave
