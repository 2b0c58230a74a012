#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "runtime/plan_runner.hpp"

namespace cleave {

/// Describes the values of one probe.
struct ProbeColumn {
    std::string name, unit;
    bool is_float = true;  ///< every value is exactly a 32-bit float, so more digits would add nothing

    bool operator==(const ProbeColumn&) const = default;
};

/// The values of all the probes after one step of a simulation, or in one frame of anything else.
struct ProbeRow {
    std::int64_t number = 0;  ///< of the step or the frame, from 0
    double time = 0;          ///< in seconds
    std::vector<double> values;
};

/// Computes a chain's probes and brings their values to the host. The values gather in a buffer on the
/// device, and are read in batches, so that no step waits for the host. Use it from one thread at a time.
class ProbeRecorder {
public:
    /// A picture that holds probes. It is the result of `run` or, if that is null, a state of the simulation.
    struct Source {
        std::shared_ptr<PlanRunner> run;
        std::size_t state = 0;
    };

    /// Says where one probe's number is. Its true value is `offset + scale * number`.
    struct Place {
        std::string name, unit;
        std::size_t source = 0;
        int x = 0, y = 0, channel = 0;
        double offset = 0, scale = 1;
    };

    /// `simulation` is null unless the chain is one. The places must lie inside their pictures.
    ProbeRecorder(const Executor& executor, std::shared_ptr<Simulation> simulation,
                  std::vector<Source> sources, std::vector<Place> places);
    ~ProbeRecorder();
    ProbeRecorder(const ProbeRecorder&) = delete;
    ProbeRecorder& operator=(const ProbeRecorder&) = delete;

    const std::vector<ProbeColumn>& columns() const { return columns_; }
    const std::vector<Source>& sources() const { return sources_; }

    /// Makes the recorder skip the steps or frames before this one.
    void begin_at(std::int64_t number) { first_number_ = number; }
    /// Returns how many frames before its own a row depends on, apart from through a state.
    int earlier_frames() const;

    /// Returns whether that step or frame needs a row, or later rows may look back on it. A frame that is
    /// drawn twice needs only one row.
    bool has_work_at(std::int64_t number) const;

    /// Enqueues the work for one row. The caller must hold the simulation's lock, if there is a simulation.
    void record(std::int64_t number, const LaunchInputs& launch_inputs, const std::stop_token& stop);
    /// Enqueues the reading of the rows recorded so far.
    void send();

    /// Returns the rows that have reached the host since the last call. This never waits.
    std::vector<ProbeRow> take_arrived();
    /// Returns all the remaining rows. This waits for the device.
    std::vector<ProbeRow> take_all();

private:
    /// The bytes of one number, as the device stores it.
    using Slot = std::array<std::byte, 4>;

    /// Says where in a picture's memory a number is, and how to interpret it.
    struct StoredNumber {
        std::size_t offset, bytes;
        double (*decode)(const Slot&);
        bool is_float = true;
    };

    /// Rows whose numbers are being read from the device.
    struct Batch {
        std::vector<ProbeRow> rows;
        std::vector<Slot> slots;
        cl::Event read;
    };

    static StoredNumber locate(const BufferLayout& layout, int x, int y, int channel);
    const DeviceImage& picture_of(const Place& place) const;

    const Executor& executor_;
    std::shared_ptr<Simulation> simulation_;
    std::vector<Source> sources_;
    std::vector<Place> places_;
    std::vector<StoredNumber> numbers_;
    std::vector<ProbeColumn> columns_;
    cl::Buffer gathered_;
    std::vector<ProbeRow> unsent_;  // the rows that are in `gathered_`
    std::list<Batch> sent_;
    std::int64_t first_number_ = 0;
    std::optional<std::int64_t> last_number_;
};

}  // namespace cleave
