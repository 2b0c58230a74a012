#pragma once

#include <optional>

#include "core/image/image.hpp"
#include "core/strings.hpp"
#include "core/timing/command_kind.hpp"
#include "engine/comparison.hpp"

// What the instruments find, for the window and the command line alike. Times are in milliseconds.
namespace cleave {

/// What one launch of a plan costs, and why.
struct Diagnosis {
    std::string label, kernel;  ///< as in KernelTimings
    CommandKind kind = CommandKind::Kernel;
    Strings stages;
    int launches = 1;  ///< in a frame; all else is for one of them
    double ms = 0;
    double bytes = 0;        ///< an estimate
    double copy_ms = 0;      ///< that this device takes to move as many
    double overhead_ms = 0;  ///< of a launch that does nothing
    std::size_t private_bytes = 0, local_bytes = 0;
    std::optional<double> cached_speedup;  ///< for each pixel, on a picture that fits the cache

    std::string bound;  ///< "memory", "arithmetic" or "launches"; or "transfer" or "host"
    std::string reason;

    std::string headline() const {
        return kind == CommandKind::Kernel ? "bound by " + bound
               : kind == CommandKind::Host ? "on the host"
                                           : "a transfer";
    }
    double gigabytes_per_second() const { return bytes / ms / 1e6; }
    double copy_gigabytes_per_second() const { return bytes / copy_ms / 1e6; }
};

/// One command's way through the queue, from the frame's beginning.
struct CommandTiming {
    std::string label;
    CommandKind kind = CommandKind::Kernel;
    Strings stages;
    double queued = 0, submitted = 0, started = 0, ended = 0;
};
using CommandTimeline = std::vector<CommandTiming>;

/// One launch, timed a tile at a time.
struct HeatMap {
    std::string stage;
    Size picture, tile, tiles;
    std::vector<double> ms;    ///< row by row
    bool is_reshaped = false;  ///< it was measured with a work-item for each pixel, which is not how it runs
};

/// The pixels of one stage that went into a pixel of the result.
struct Footprint {
    enum class Method { Traced, Probed, Bounded };  ///< each as sure as the next or surer

    std::string stage;
    Size picture;
    Rect bounds;
    std::size_t count = 0;
    Method method = Method::Traced;

    Rect window;             ///< a few pixels around them
    Image colours;           ///< of those, as RGBA
    std::vector<bool> used;  ///< likewise
};

/// A tie is for the lead.
enum class Verdict { Fastest, Tie, Slower, Wrong };

const char* name_of(Verdict verdict);

/// Variants, timed in turn.
struct RaceResults {
    struct Entry {
        std::string variant;
        std::vector<double> rounds;                                 ///< a frame's time in each
        double median = 0, low = 0, high = 0, least = 0, most = 0;  ///< `low` to `high` is the middle half
        int launches = 0;
        bool is_on_host = false;  ///< it has no kernels
        Verdict verdict = Verdict::Slower;
        Difference difference;  ///< from the first variant
        Image differences;      ///< of each pixel, as a share of the range
    };

    std::string pipeline, device;
    Size size;
    std::vector<Entry> entries;
    std::string note;  ///< what this device cannot show

    /// Of those whose pictures agree.
    double best_ms() const;

    /// "fastest", "tie", or as "2.5×".
    std::string placing(const Entry& entry) const;

    /// As "fused is fastest", or "a tie between a and b".
    std::string outcome() const;
};

}  // namespace cleave
