#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cleave {

struct SampleSummary {
    double median = 0;
    double p99 = 0;  ///< by nearest rank, so the maximum of fewer than 100 samples
};

/// The latest measurements of one thing, oldest first.
class RecentSamples {
public:
    RecentSamples() = default;
    explicit RecentSamples(std::size_t capacity) : capacity_(capacity) {}

    void add(double value);
    const std::deque<double>& values() const { return values_; }

    /// Nothing until something has been measured.
    std::optional<SampleSummary> summary() const;

private:
    std::size_t capacity_ = 256;
    std::deque<double> values_;
};

/// The value with that share of the others below it. There must be at least one.
double quantile(std::vector<double> values, double share);

/// Whether `slower` is so only within the noise. Both have a time for each round of taking turns.
bool is_tie(std::span<const double> faster, std::span<const double> slower);

/// Three significant figures in B, kB, MB or GB.
std::string format_bytes(double bytes);

/// Four significant figures in KiB, MiB or GiB, as a device's memory is given.
std::string in_binary_units(std::uint64_t bytes);

/// Three significant figures in µs, ms or s.
std::string format_duration(double ms);

}  // namespace cleave
