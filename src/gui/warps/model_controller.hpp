#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/timing/stopwatch.hpp"
#include "gui/warps/model_worker.hpp"
#include "player/session_set.hpp"

namespace cleave {

/// A ModelController keeps the modelled GPU's results up to date with the active session. It runs the model
/// once the chain and its code have rested, and cancels it when either changes.
class ModelController {
public:
    ModelController(const Catalogue& catalogue, SessionSet& sessions)
        : catalogue_(catalogue), sessions_(sessions) {}

    /// Says what else the window is doing, which the model must not slow.
    enum class Load {
        Usual,
        Presenting,  ///< A show, an export or a race of devices runs, so only what a panel asks for is done.
        Timing       ///< An instrument is timing the device, so nothing is done.
    };

    /// Takes a finished job's result. Call this only before the panels are drawn, or a paused window could
    /// sleep without showing it.
    void collect();
    /// Discards stale results, and starts the next job. Call this after anything that may have changed the
    /// chain or the load.
    void refresh(Load load);
    /// Sets what the panels want, until the next call.
    void want(ui::ModelQuery query) { query_ = std::move(query); }

    const ui::ModelResults& results() const { return results_; }
    /// Returns the faults for the banner, which are none once the user has closed it on the same ones.
    Strings warnings() const {
        return results_.faults.messages == dismissed_ ? Strings{} : results_.faults.messages;
    }
    void dismiss_warnings() { dismissed_ = results_.faults.messages; }

    /// Returns whether there is something to collect, start or show. This is false while a job runs, so that
    /// a paused window sleeps and leaves the processor to the model.
    bool has_pending_update() const;

private:
    using ChainKey = HashKey<struct ModelChainTag>;

    const Workspace& workspace() const { return sessions_.active().session.workspace(); }
    void follow_changes();
    void store(ModelAnswer answer);
    bool looks_for_faults() const;
    std::optional<ModelJob> next_job() const;
    bool may_start() const;
    void begin(const ModelJob& job);

    const Catalogue& catalogue_;
    SessionSet& sessions_;
    ui::ModelQuery query_;
    ui::ModelResults results_;
    Strings dismissed_;
    bool has_new_result_ = false;
    Load load_ = Load::Usual;

    // The results are about these.
    ChainKey chain_key_;
    std::string variant_;
    Size bounds_;
    std::uint64_t text_revision_ = 0;
    Stopwatch since_change_;

    std::vector<ModelJob> done_;
    std::optional<ModelJob> running_;
    std::optional<ModelWorker> worker_;
};

}  // namespace cleave
