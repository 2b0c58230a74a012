#include "profiler/tuning/tuner.hpp"

#include <cmath>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "compiler/analysis/tuning_limits.hpp"
#include "compiler/schedule/boundaries.hpp"
#include "compiler/schedule/work_groups.hpp"
#include "core/error.hpp"
#include "core/timing/stopwatch.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_free_boundaries = 10;

/// Chooses which variants the VariantJudge should try.
class TuningSearch {
public:
    TuningSearch(Engine& engine, const Request& request, std::optional<double> seconds,
                 const std::function<void(const TuningAttempt&)>& on_attempt)
        : engine_(engine),
          chain_(request.chain),
          seconds_(seconds),
          judge_(engine, request, on_attempt),
          graph_(graph_of(judge_.with(chain_.variants[0]), engine.catalogue())) {}

    /// Starts from the cuts that the chain's author and the planner chose, and improves them one change at a
    /// time.
    void hill_climb() {
        const Variant& default_variant = chain_.variants[0];
        for (const Variant& named : chain_.variants)
            if (named.result == default_variant.result && named.transfers == default_variant.transfers)
                try_variant(named);
        Variant planned = unfused(default_variant.shape);
        planned.fuse.reset();
        try_variant(planned);
        tune_cuts();
        const Variant cuts = judge_.best();
        for (const std::string& shape : engine_.executor().device().shapes()) {
            Variant reshaped = unfused(shape);
            reshaped.fuse = cuts.fuse;
            try_unless_hopeless(reshaped);
        }
        tune_cuts();
        tune_placements();
        tune_group_sizes(judge_.best());
    }

    void try_all() {
        const std::vector<StageBoundary> all_cut = boundaries(unfused(""));
        std::vector<std::size_t> free;
        for (std::size_t i = 0; i < all_cut.size(); ++i)
            if (all_cut[i].obstacle.empty()) free.push_back(i);
        if (free.size() > max_free_boundaries)
            throw Error("'{}' has {} places to cut, and --exhaustive takes {} at most", chain_.name,
                        free.size(), max_free_boundaries);
        for (const std::string& shape : engine_.executor().device().shapes()) {
            for (std::size_t fused = 0; fused < std::size_t{1} << free.size(); ++fused) {
                std::vector<StageBoundary> chosen = all_cut;
                for (std::size_t i = 0; i < free.size(); ++i)
                    chosen[free[i]].is_fused = (fused >> i & 1) != 0;
                tune_group_sizes(with_cuts(chosen, chain_, unfused(shape)));
            }
        }
    }

    Tuning result() {
        Tuning tuning = judge_.result();
        tuning.is_finished = !is_out_of_time_;
        return tuning;
    }

private:
    Variant allowed(const Variant& variant) const {
        return with_safe_tuning(variant, chain_.variants[0], graph_, engine_.executor().device().is_cpu());
    }

    double try_variant(const Variant& variant) {
        is_out_of_time_ = is_out_of_time_ || (seconds_ && spent_.ms() > 1000 * *seconds_);
        return is_out_of_time_ ? HUGE_VAL : judge_.try_variant(allowed(variant));
    }

    void try_unless_hopeless(const Variant& variant) {
        const Request request = judge_.with(variant);
        try {
            if (is_hopeless(graph_, variant, plan_options(request, engine_.executor().device(), request.sink),
                            engine_.code()))
                return;
        } catch (const Error&) {
            return;  // these cuts are impossible in this shape
        }
        try_variant(variant);
    }

    /// Returns a variant that computes the same as the default, in that shape and with nothing fused.
    Variant unfused(const std::string& shape) const {
        const Variant& default_variant = chain_.variants[0];
        return {.name = "tuned",
                .fuse = std::vector<Strings>{},
                .result = default_variant.result,
                .shape = shape,
                .transfers = default_variant.transfers};
    }

    std::vector<StageBoundary> boundaries(const Variant& variant) const {
        const Request request = judge_.with(variant);
        return boundaries_of(chain_, graph_of(request, engine_.catalogue()), variant,
                             plan_options(request, engine_.executor().device(), request.sink),
                             engine_.catalogue());
    }

    void tune_cuts() {
        for (std::optional<Variant> start; !start || !start->runs_like(judge_.best());) {
            start = judge_.best();
            for (std::size_t i = 0; i < boundaries(*start).size(); ++i)
                if (const auto now = boundaries(judge_.best()); now[i].obstacle.empty())
                    try_unless_hopeless(with_boundary_toggled(now, i, chain_, judge_.best()));
        }
    }

    /// Tries the other places for each picture that is read more than once within a launch.
    void tune_placements() {
        if (is_out_of_time_) return;
        const Plan plan = engine_.prepare(judge_.with(judge_.best()))->run.plan();
        for (const Launch& launch : plan.launches) {
            if (!launch.is_kernel() || !launch.is_timed()) continue;
            for (const InnerPicture& picture : launch.kernel().inner_pictures) {
                if (picture.placement == Placement::Inline && picture.repeats <= 1) continue;
                for (const Placement other : {Placement::Inline, Placement::Local, Placement::Stored})
                    if (other != picture.placement)
                        try_unless_hopeless(with_placement(boundaries(judge_.best()), chain_, judge_.best(),
                                                           picture.name, other));
            }
        }
    }

    /// Tunes the work-group sizes one launch at a time, since one launch's size does not affect another's
    /// time.
    void tune_group_sizes(Variant variant) {
        variant = allowed(variant);
        double ms = try_variant(variant);
        if (!std::isfinite(ms)) return;
        const Plan plan = engine_.prepare(judge_.with(variant))->run.plan();
        for (const Launch& launch : plan.launches) {
            if (launch.stages.empty() || !launch.is_timed()) continue;
            for (const Extent size : group_sizes_for(launch, engine_.executor().device().max_group_size)) {
                const Variant other = with_group_size(seconds_ ? judge_.best() : variant, launch, size);
                if (!allowed(other).runs_like(other)) continue;
                if (const double other_ms = try_variant(other); other_ms < ms)
                    std::tie(variant, ms) = std::pair{other, other_ms};
            }
        }
    }

    Engine& engine_;
    const Chain& chain_;
    std::optional<double> seconds_;
    Stopwatch spent_;
    bool is_out_of_time_ = false;
    VariantJudge judge_;
    Graph graph_;
};

}  // namespace

Tuning tune(Engine& engine, const Request& request, std::optional<double> seconds,
            const std::function<void(const TuningAttempt&)>& on_attempt) {
    TuningSearch search(engine, request, seconds, on_attempt);
    seconds ? search.hill_climb() : search.try_all();
    return search.result();
}

}  // namespace cleave
