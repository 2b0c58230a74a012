#pragma once

#include "media/table/table_columns.hpp"

namespace cleave {

/// What the last of the `chosen` columns is drawn against: dates, an index, or the other of two. Null if
/// those columns are a grid. Notes what it takes.
std::shared_ptr<const Series> find_series(const Table& table, const std::vector<std::size_t>& chosen,
                                          const ReadOptions& options, DecodedImage& reading);

}  // namespace cleave
