#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cleave {

/// The median and the 99th percentile of some measurements.
struct SampleSummary {
    double median = 0;
    double p99 = 0;  ///< by nearest rank, so it is the maximum when there are fewer than 100 samples
};

/// The most recent measurements of one quantity, oldest first.
class RecentSamples {
public:
    RecentSamples() = default;
    explicit RecentSamples(std::size_t capacity) : capacity_(capacity) {}

    void add(double value);
    const std::deque<double>& values() const { return values_; }

    /// Returns nothing if there are no samples yet.
    std::optional<SampleSummary> summary() const;

private:
    std::size_t capacity_ = 256;
    std::deque<double> values_;
};

/// Returns the value that has the fraction `share` of the values below it. `values` must not be empty.
double quantile(std::vector<double> values, double share);

/// Returns whether the difference between two contestants is within the noise. Each list has one time for
/// each round in which the two took turns.
bool is_tie(std::span<const double> faster, std::span<const double> slower);

/// Formats a positive number to three significant figures, or to a whole number from 1000 on.
std::string format_figure(double value);

/// Formats a size to three significant figures in B, kB, MB, GB or TB.
std::string format_bytes(double bytes);

/// Formats a size to four significant figures in KiB, MiB or GiB, which are the usual units of device memory.
std::string format_binary_bytes(std::uint64_t bytes);

/// Formats a time to three significant figures in µs, ms or s.
std::string format_duration(double ms);

}  // namespace cleave
