#include "render/probe_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/csv.hpp"
#include "core/error.hpp"

namespace cleave {
namespace {

/// Returns a column's title as a CSV cell that a spreadsheet never reads as a formula.
std::string title_cell(const ProbeColumn& column) {
    const std::string title =
        column.unit.empty() ? column.name : fmt::format("{} ({})", column.name, column.unit);
    // A plain title needs no quotes. Some spreadsheets end a cell at a semicolon too.
    const std::string cell = csv_text(title);
    return cell == '"' + title + '"' && title.find_first_of(",;") == std::string::npos ? title : cell;
}

/// Returns the shortest text that reads back as the same number.
std::string value_cell(double value, const ProbeColumn& column) {
    if (std::isnan(value)) return "nan";
    return column.is_float ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

}  // namespace

ProbeFile::ProbeFile(const std::string& path, std::string_view counter, std::vector<ProbeColumn> columns)
    : file_(path), columns_(std::move(columns)), pending_(fmt::format("{},time", counter)) {
    for (const ProbeColumn& column : columns_) pending_ += ',' + title_cell(column);
    pending_ += '\n';
}

void ProbeFile::add(std::span<const ProbeRow> rows) {
    constexpr std::size_t max_pending_bytes = 1 << 16;
    for (const ProbeRow& row : rows) {
        pending_ += fmt::format("{},{}", row.number, row.time);
        for (std::size_t i = 0; i < columns_.size(); ++i)
            pending_ += ',' + value_cell(row.values[i], columns_[i]);
        pending_ += '\n';
        if (pending_.size() > max_pending_bytes) write_pending();
    }
}

void ProbeFile::finish() {
    write_pending();
    file_.commit();
}

void ProbeFile::write_pending() {
    if (!file_.descriptor().write(pending_))
        throw Error("cannot write {}: {}", file_.path().string(), last_system_error());
    pending_.clear();
}

}  // namespace cleave
