#include "profiler/tuning/tuner.hpp"

#include <algorithm>
#include <cmath>

#include "compiler/analysis/tuning_limits.hpp"
#include "compiler/schedule/boundaries.hpp"
#include "compiler/schedule/work_groups.hpp"
#include "core/timing/stopwatch.hpp"

namespace cleave {
namespace {

constexpr std::size_t most_free_boundaries = 10;

/// Chooses the challengers.
class TuningSearch {
public:
    TuningSearch(Engine& engine, const Request& request, std::optional<double> seconds,
                 const std::function<void(const TuningAttempt&)>& tell)
        : engine_(engine),
          chain_(request.chain),
          seconds_(seconds),
          judge_(engine, request, tell),
          graph_(graph_of(judge_.with(chain_.variants[0]), engine.catalogue())) {}

    /// From the cuts that the chain's author and the planner chose, one change at a time.
    void climb() {
        const Variant& usual = chain_.variants[0];
        for (const Variant& named : chain_.variants)
            if (named.result == usual.result && named.transfers == usual.transfers) challenge(named);
        Variant planned = bare(usual.shape);
        planned.fuse.reset();
        challenge(planned);
        move_cuts();
        const Variant cuts = judge_.best();
        for (const std::string& shape : engine_.executor().device().shapes()) {
            Variant reshaped = bare(shape);
            reshaped.fuse = cuts.fuse;
            challenge(reshaped);
        }
        move_cuts();
        regroup(judge_.best());
    }

    void try_all() {
        const std::vector<StageBoundary> all_cut = boundaries(bare(""));
        std::vector<std::size_t> free;
        for (std::size_t i = 0; i < all_cut.size(); ++i)
            if (all_cut[i].obstacle.empty()) free.push_back(i);
        if (free.size() > most_free_boundaries)
            throw Error("'{}' has {} places to cut, and --exhaustive takes {} at most", chain_.name,
                        free.size(), most_free_boundaries);
        for (const std::string& shape : engine_.executor().device().shapes()) {
            for (std::size_t fused = 0; fused < std::size_t{1} << free.size(); ++fused) {
                std::vector<StageBoundary> chosen = all_cut;
                for (std::size_t i = 0; i < free.size(); ++i)
                    chosen[free[i]].is_fused = (fused >> i & 1) != 0;
                regroup(cut_at(chosen, chain_, bare(shape)));
            }
        }
    }

    Tuning result() {
        Tuning tuning = judge_.result();
        tuning.is_finished = !ran_out_;
        return tuning;
    }

private:
    Variant allowed(const Variant& variant) const {
        return keeping_declarations(variant, chain_.variants[0], graph_,
                                    engine_.executor().device().is_cpu());
    }

    double challenge(const Variant& variant) {
        ran_out_ = ran_out_ || (seconds_ && spent_.ms() > 1000 * *seconds_);
        return ran_out_ ? HUGE_VAL : judge_.challenge(allowed(variant));
    }

    /// The default's work, with nothing fused.
    Variant bare(const std::string& shape) const {
        const Variant& usual = chain_.variants[0];
        return {.name = "tuned",
                .fuse = std::vector<Strings>{},
                .result = usual.result,
                .shape = shape,
                .transfers = usual.transfers};
    }

    std::vector<StageBoundary> boundaries(const Variant& variant) const {
        const Request request = judge_.with(variant);
        return boundaries_of(chain_, graph_of(request, engine_.catalogue()), variant,
                             plan_options(request, engine_.executor().device(), request.sink),
                             engine_.catalogue());
    }

    void move_cuts() {
        for (std::optional<Variant> start; !start || !start->runs_like(judge_.best());) {
            start = judge_.best();
            for (std::size_t i = 0; i < boundaries(*start).size(); ++i)
                if (const auto now = boundaries(judge_.best()); now[i].obstacle.empty())
                    challenge(flipped(now, i, chain_, judge_.best()));
        }
    }

    /// A launch's work-groups do not affect another's time, so each is settled by itself.
    void regroup(Variant variant) {
        variant = allowed(variant);
        double ms = challenge(variant);
        if (!std::isfinite(ms)) return;
        const Plan plan = engine_.prepare(judge_.with(variant))->run.plan();
        for (const Launch& launch : plan.launches) {
            if (launch.stages.empty() || !launch.is_timed()) continue;
            for (const Extent size : group_sizes_for(launch, engine_.executor().device().max_group_size)) {
                const Variant other = with_group_size(seconds_ ? judge_.best() : variant, launch, size);
                if (!allowed(other).runs_like(other)) continue;
                if (const double other_ms = challenge(other); other_ms < ms)
                    std::tie(variant, ms) = std::pair{other, other_ms};
            }
        }
    }

    Engine& engine_;
    const Chain& chain_;
    std::optional<double> seconds_;
    Stopwatch spent_;
    bool ran_out_ = false;
    VariantJudge judge_;
    Graph graph_;
};

}  // namespace

Tuning tune(Engine& engine, const Request& request, std::optional<double> seconds,
            const std::function<void(const TuningAttempt&)>& tell) {
    TuningSearch search(engine, request, seconds, tell);
    seconds ? search.climb() : search.try_all();
    return search.result();
}

}  // namespace cleave
