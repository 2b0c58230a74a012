#pragma once

#include <span>
#include <string>
#include <vector>

#include "platform/files.hpp"
#include "runtime/probe_recorder.hpp"

namespace cleave {

/// Writes probes' values as CSV. The file appears, or is replaced, only when `finish` is called.
class ProbeFile {
public:
    /// `counter` is the title of the first column, which holds the rows' numbers.
    ProbeFile(const std::string& path, std::string_view counter, std::vector<ProbeColumn> columns);

    void add(std::span<const ProbeRow> rows);
    void finish();

private:
    void write_pending();

    AtomicFile file_;
    std::vector<ProbeColumn> columns_;
    std::string pending_;
};

}  // namespace cleave
