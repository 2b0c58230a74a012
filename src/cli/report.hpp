#pragma once

#include <nlohmann/json.hpp>

#include <array>
#include <span>
#include <string>
#include <vector>

#include "core/timing/timings.hpp"
#include "engine/input.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

using Json = nlohmann::ordered_json;

/// Prints to standard output. Bytes that are not valid UTF-8, which a file's name may contain, are replaced.
void print_json(const Json& json);

/// These two functions print to standard error.
void print_notes(const Input& input);
void print_warnings(const Diagnostics& warnings);

/// Returns the median and the p99, which are both null if there are no samples.
Json summary_json(const RecentSamples& samples);

/// RaceTimes holds a frame's median times on one of two racing devices.
struct RaceTimes {
    std::string device;
    double kernels_ms = 0, transfer_ms = 0;
};

/// Returns the report of a race between devices. Its ratios are the first device's frame rate over the
/// second's.
Json race_json(const std::array<RaceTimes, 2>& sides);

/// Returns whether two pictures agree and, if they do not, the pixel where they differ.
Json difference_json(const Difference& difference);

/// Returns the keys that every report starts with.
Json report_header(const std::string& pipeline, const std::string& device, Size size);
void print_header(const Json& header);

/// Prints the header and the timings, as JSON or as a table. `analyses` is empty, or has one list for each
/// result.
void print_timings(bool as_json, Json header, std::span<const Timings> results,
                   std::span<const std::vector<LaunchAnalysis>> analyses = {});

}  // namespace cleave
