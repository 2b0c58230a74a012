#pragma once

#include <array>
#include <nlohmann/json.hpp>
#include <span>

#include "core/timing/timings.hpp"
#include "engine/input.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

using Json = nlohmann::ordered_json;

/// To standard output. Bytes that are not UTF-8, as a file's name may hold, are replaced.
void print_json(const Json& json);

/// To standard error.
void print_notes(const Input& input);
void print_warnings(const Diagnostics& warnings);

/// The median and p99; nulls if there are no samples.
Json summary_json(const RecentSamples& samples);

/// A frame's median times on one of two devices.
struct RaceTimes {
    std::string device;
    double kernels_ms = 0, transfer_ms = 0;
};

/// The ratios are the first's frame rate over the second's.
Json race_json(const std::array<RaceTimes, 2>& sides);

/// Whether it is small enough, and if not, where it is.
Json difference_json(const Difference& difference);

/// What every result starts with.
Json report_header(const std::string& pipeline, const std::string& device, Size size);
void print_header(const Json& header);

/// The header and the timings, as JSON or as a table. `diagnoses` is empty, or has a list for each result.
void print_timings(bool as_json, Json header, std::span<const Timings> results,
                   std::span<const std::vector<Diagnosis>> diagnoses = {});

}  // namespace cleave
