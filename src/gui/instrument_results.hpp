#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/schedule/boundaries.hpp"
#include "profiler/instrument.hpp"
#include "profiler/measurements.hpp"

namespace cleave::ui {

/// InstrumentResults holds what the instruments have measured for the open chain.
struct InstrumentResults {
    std::vector<StageBoundary> boundaries;
    std::vector<LaunchAnalysis> analyses;
    CommandTimeline timeline;
    std::optional<HeatMap> heat;
    std::vector<Footprint> footprints;
    std::optional<RaceResults> race_results;  ///< The difference pictures in these results are thumbnails.
    bool is_race_outdated = false;

    std::optional<Instrument> busy;
    std::map<Instrument, std::string> errors;  ///< Each entry says why an instrument has no result.

    // These two members describe the device.
    std::size_t max_group_size = 256;
    Strings shapes;
};

/// An OpenInstrument says which instrument's tab is open, because some instruments measure as soon as they
/// are shown.
struct OpenInstrument {
    std::optional<Instrument> instrument;
    std::optional<Rect> pixel;  ///< The user wants the footprint of this pixel.
};

}  // namespace cleave::ui
