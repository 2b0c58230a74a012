#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/image/image.hpp"
#include "core/strings.hpp"
#include "core/timing/command_kind.hpp"
#include "engine/comparison.hpp"

// These are the instruments' results, which the window and the command line share. Times are in milliseconds.
namespace cleave {

/// What one launch of a plan costs, and why.
struct LaunchAnalysis {
    std::string label, kernel;  ///< as in KernelTimings
    CommandKind kind = CommandKind::Kernel;
    Strings stages;
    int launches = 1;  ///< per frame; the figures below are for one launch
    double ms = 0;
    double bytes = 0;        ///< an estimate of the bytes read and written
    double copy_ms = 0;      ///< the time that this device takes to copy that many bytes, unless `is_tiled`
    double overhead_ms = 0;  ///< the time of a launch that does nothing
    std::size_t private_bytes = 0, local_bytes = 0;
    std::optional<double> cached_speedup;      ///< how much faster a pixel is when the picture fits the cache
    std::optional<Diagnostic> lanes_obstacle;  ///< as in KernelTimings
    bool is_tiled = false;                     ///< its pictures do not fit on the device

    std::string bound;  ///< "memory", "arithmetic", "launches", "transfer" or "host"
    std::string reason;

    std::string headline() const {
        return kind == CommandKind::Kernel ? "bound by " + bound
               : kind == CommandKind::Host ? "on the host"
                                           : "a transfer";
    }
    double gigabytes_per_second() const { return bytes / ms / 1e6; }
    std::optional<double> copy_gigabytes_per_second() const {
        return is_tiled ? std::nullopt : std::optional(bytes / copy_ms / 1e6);
    }
};

/// The times at which one command passed through the queue, measured from the start of the frame.
struct CommandTiming {
    std::string label;
    CommandKind kind = CommandKind::Kernel;
    Strings stages;
    double queued = 0, submitted = 0, started = 0, ended = 0;
};
using CommandTimeline = std::vector<CommandTiming>;

/// The time that each tile of one launch takes.
struct HeatMap {
    std::string stage;
    Size picture, tile, tiles;
    std::vector<double> ms;  ///< row by row
    /// Whether the launch was measured with one work-item per pixel, although it normally runs in another
    /// shape.
    bool is_reshaped = false;
};

/// The pixels of one stage that went into a pixel of the result.
struct Footprint {
    /// How the pixels were found, from the most certain way to the least.
    enum class Method { Traced, Probed, Bounded };

    std::string stage;
    Size picture;
    Rect bounds;
    std::size_t count = 0;
    Method method = Method::Traced;

    Rect window;             ///< a small area around the pixels
    Image colours;           ///< the window's pixels, as RGBA
    std::vector<bool> used;  ///< for each pixel of the window, whether it contributed
};

/// How a variant did in a race. Tie means that it shares first place.
enum class RaceOutcome { Fastest, Tie, Slower, Wrong };

const char* name_of(RaceOutcome verdict);

/// The results of timing several variants in turn.
struct RaceResults {
    /// One variant's times, and how its picture compares.
    struct Entry {
        std::string variant;
        std::vector<double> rounds;                                 ///< the frame time in each round
        double median = 0, low = 0, high = 0, least = 0, most = 0;  ///< `low` and `high` are the quartiles
        int launches = 0;
        bool is_on_host = false;  ///< it has no kernels
        RaceOutcome verdict = RaceOutcome::Slower;
        Difference difference;  ///< from the first variant
        Image differences;      ///< of each pixel, as a share of the range
    };

    std::string pipeline, device;
    Size size;
    std::vector<Entry> entries;
    std::string note;  ///< what this device cannot show

    /// Returns the best median time among the variants whose pictures are right.
    double best_ms() const;

    /// Returns "fastest", "tie", "wrong", or the ratio to the best time, such as "2.5×".
    std::string rank_text(const Entry& entry) const;

    /// Returns a sentence that names the fastest variant, or those that tie.
    std::string outcome() const;
};

}  // namespace cleave
