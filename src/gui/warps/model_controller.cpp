#include "gui/warps/model_controller.hpp"

#include <algorithm>
#include <utility>

#include "core/overloaded.hpp"
#include "lessons/lesson.hpp"

namespace cleave {
namespace {

/// The model starts only after the chain and its code have been unchanged for this long.
constexpr double rest_before_model_ms = 400;

/// A trace can take megabytes, so only this many are kept for views that have stopped asking for them.
constexpr std::size_t max_kept_warps = 8;

std::string obstacle_to_model(const Workspace& workspace) {
    if (workspace.lacks_input()) return "The chain needs an input.";
    // The chain is then an earlier one, whose lines may not be those of the files.
    if (workspace.document().error()) return "The model runs again once the mistake is mended.";
    return {};
}

}  // namespace

// The request's serial number would not do, because the governor and the view change it too.
void ModelController::follow_changes() {
    const Request& request = workspace().request();
    Hasher hasher;
    hasher.add(workspace().document().pipeline(), workspace().document().revision(), request.sizing.exact);
    for (const Input& input : request.inputs) hasher.add(input.image);
    const auto update = [](auto& known, const auto& now) { return std::exchange(known, now) != now; };
    const bool is_new_chain = update(chain_key_, hasher.finish<ChainKey>()),
               is_new_variant = update(variant_, request.chain.variant(request.variant).name),
               is_resized = update(bounds_, request.sizing.bounds),
               is_typed = update(text_revision_, workspace().open_files().revision());

    // Results for another size stay until they are replaced, so that opening a pane does not hide a warning.
    if (is_new_chain || is_resized) done_.clear();
    if (is_new_chain) results_.warps.clear();
    if (is_new_chain || is_new_variant) {
        results_ = {.warps = std::move(results_.warps)};
        std::erase_if(done_, [](const ModelJob& job) { return job.kind != ModelJob::Kind::Warp; });
    }
    if (!is_new_chain && !is_new_variant && !is_resized && !is_typed) return;
    results_.obstacle = obstacle_to_model(workspace());
    since_change_ = {};
    if (worker_) worker_->cancel();
}

void ModelController::store(ModelAnswer answer) {
    done_.push_back(*running_);
    std::visit(Overloaded{[&](ui::FrameCounts& counts) { results_.counts = std::move(counts); },
                          [&](ui::FrameFaults& faults) {
                              results_.faults = std::move(faults);
                              if (results_.faults.messages != dismissed_) dismissed_.clear();
                          },
                          [&](std::shared_ptr<const ui::WatchedWarp>& warp) {
                              std::erase_if(results_.warps,
                                            [&](const auto& old) { return old->wish == warp->wish; });
                              results_.warps.push_back(std::move(warp));
                          }},
               answer);
    const auto unwanted = std::ranges::find_if(
        results_.warps, [&](const auto& warp) { return std::ranges::count(query_.warps, warp->wish) == 0; });
    if (results_.warps.size() <= max_kept_warps || unwanted == results_.warps.end()) return;
    std::erase(done_, ModelJob{ModelJob::Kind::Warp, (*unwanted)->wish});
    results_.warps.erase(unwanted);
}

// Someone who only plays a built-in pipeline has no code to mend, and should not pay for a search. Nor should
// a script, which times its frames.
bool ModelController::looks_for_faults() const {
    if (load_ != Load::Usual || sessions_.options().frame_limit) return false;
    return query_.wants_counts || !workspace().document().files().empty() ||
           lesson_info_of(workspace().request().chain).lesson;
}

std::optional<ModelJob> ModelController::next_job() const {
    if (load_ == Load::Timing || !results_.obstacle.empty()) return std::nullopt;
    std::vector<ModelJob> jobs;
    jobs.reserve(query_.warps.size() + 2);
    for (const WarpWish& wish : query_.warps) jobs.push_back({ModelJob::Kind::Warp, wish});
    if (query_.wants_counts) jobs.push_back({ModelJob::Kind::Counts, {variant_}});
    if (looks_for_faults()) jobs.push_back({ModelJob::Kind::Faults, {variant_}});
    const auto next =
        std::ranges::find_if(jobs, [&](const ModelJob& job) { return std::ranges::count(done_, job) == 0; });
    return next != jobs.end() ? std::optional(*next) : std::nullopt;
}

// A driver may build only one program at a time, and the picture's own comes first.
bool ModelController::may_start() const {
    return since_change_.ms() > rest_before_model_ms && !sessions_.active().session.is_preparing() &&
           !sessions_.is_switching();
}

void ModelController::begin(const ModelJob& job) {
    const Device& device = sessions_.active().device();
    if (!worker_ || worker_->device().index != device.index)
        worker_.emplace(
            catalogue_, device,
            preflight_for(sessions_.options().preflight_server, device, Preflight::Purpose::Background));
    const Request& shown = workspace().request();
    SourceTexts texts;
    if (job.kind == ModelJob::Kind::Warp)
        for (const auto& [key, file] : workspace().open_files().by_key()) texts[key] = file.text_in_use();
    running_ = job;
    worker_->begin(
        job,
        {.chain = shown.chain, .inputs = shown.inputs, .variant = job.wish.variant, .sizing = shown.sizing},
        std::move(texts));
}

void ModelController::collect() {
    follow_changes();
    has_new_result_ = running_ && worker_->has_ended();
    if (!has_new_result_) return;
    if (auto answer = worker_->take()) store(std::move(*answer));
    running_.reset();
}

void ModelController::refresh(Load load) {
    load_ = load;
    follow_changes();
    const auto next = next_job();
    if (running_ && running_ != next) worker_->cancel();
    if (!running_ && next && may_start()) begin(*next);
}

bool ModelController::has_pending_update() const {
    return has_new_result_ || (running_ ? worker_->has_ended() : may_start() && next_job());
}

}  // namespace cleave
