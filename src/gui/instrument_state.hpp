#pragma once

#include <map>

#include "compiler/schedule/boundaries.hpp"
#include "profiler/instrument.hpp"
#include "profiler/measurements.hpp"

namespace cleave::ui {

/// What the instruments have found about the chain that is open.
struct InstrumentResults {
    std::vector<StageBoundary> boundaries;
    std::vector<Diagnosis> diagnoses;
    CommandTimeline timeline;
    std::optional<HeatMap> heat;
    std::vector<Footprint> footprints;
    std::optional<RaceResults> race_results;  ///< with thumbnails for difference pictures
    bool is_race_outdated = false;

    std::optional<Instrument> busy;
    std::map<Instrument, std::string> faults;  ///< why there is no result

    // Of the device.
    std::size_t max_group_size = 256;
    Strings shapes;
};

/// What the panels have open, for the instruments that measure unasked.
struct OpenInstrument {
    std::optional<Instrument> instrument;
    std::optional<Rect> pixel;  ///< whose footprint is wanted
};

/// What a frame costs when it is cut one way.
struct FrameCost {
    int launches = 0, buffers = 0;
    double stored_bytes = 0, moved_bytes = 0, ms = 0;
};

/// What the instruments' drawer remembers about itself.
struct DrawerState {
    bool shown = false;
    Instrument instrument = Instrument::Cuts;
    float height = 240;  ///< in pixels of the design
    std::string chain;   ///< the pipeline that all below is about

    FrameCost cost;
    std::optional<FrameCost> earlier;
    std::string cuts, work;  ///< that `cost` is for

    std::optional<std::size_t> last_command;  ///< at whose end the timeline is cut off

    std::optional<std::size_t> launch;  ///< whose groups are drawn; nothing for the last
    std::optional<Rect> pixel;
    bool is_pinned = false;
};

}  // namespace cleave::ui
