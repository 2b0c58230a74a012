#include "gui/explore/explore_controller.hpp"

#include <algorithm>
#include <utility>

#include "gui/widgets/textures.hpp"
#include "platform/user_folders.hpp"

namespace cleave {
namespace {

using ExploreTab = ui::ExploreState::Tab;
using JobKind = PreviewWorker::JobKind;

/// Gives automatic limits the numbers that they have in `shown`. The window measures a video's range over all
/// its frames, which would take too long to do again.
void adopt_limits(Chain& chain, const Graph& shown) {
    for (StageUse& use : chain.stages)
        for (std::size_t i = 0; i < use.values.size(); ++i)
            if (const Value* value = find_value(shown, use.name, use.stage->parameters[i].name);
                std::holds_alternative<AutomaticLimit>(use.values[i]) && value != nullptr)
                use.values[i] = *value;
}

Scene scene_for(const ui::ThumbnailWish& wish, Scene scene) {
    scene.request.stage = wish.stage;
    scene.steps_ahead = wish.steps_ahead;
    for (const auto& [address, value] : wish.values)
        if (Value* target = scene.request.chain.value_at(address)) *target = value;
    return scene;
}

}  // namespace

ExploreController::ExploreController(const Catalogue& catalogue, SessionSet& sessions)
    : catalogue_(catalogue), sessions_(sessions) {}

// The request's serial number would not do, because the governor changes it whenever previews slow the
// picture down, and the previews would then never end.
ExploreController::ChainKey ExploreController::chain_key() const {
    const Workspace& workspace = sessions_.active().session.workspace();
    const Request& request = workspace.request();
    const ViewSettings& view = request.view_settings.value();
    Hasher hasher;
    hasher.add(workspace.document().pipeline(), workspace.document().revision(), request.variant,
               request.sizing.exact, request.sizing.bounds, view.contrast, view.manual, view.channel);
    for (const Input& input : request.inputs) hasher.add(input.image);
    return hasher.finish<ChainKey>();
}

ExploreController::MomentKey ExploreController::moment_key() const {
    const Player& player = sessions_.active().player;
    const auto& simulation = player.shown()->run.simulation();
    return key_of<MomentKey>(player.frame_inputs().frame, player.frame_inputs().time,
                             simulation ? simulation->steps() : 0, simulation ? simulation->changes() : 0);
}

bool ExploreController::is_scene_due() const {
    const auto& [connection, session, player] = sessions_.active();
    if (!tab_ || session.workspace().lacks_input() || player.shown() == nullptr) return false;
    if (!scene_ || wants_new_scene_ || scene_chain_ != chain_key()) return true;
    const bool is_profile = tab_ == ExploreTab::Profile;
    if (is_profile && scene_->request.stage != session.governed_request().stage) return true;
    if (scene_moment_ == moment_key()) return false;
    if (player.is_paused()) return true;
    // While the picture moves, previews get a small share of the device. Those that are there to be compared
    // with each other stay as they are.
    const double rest_ms =
        is_profile ? std::max(200.0, 4 * scene_cost_ms_) : std::max(2000.0, 12 * scene_cost_ms_);
    return (is_profile || tab_ == ExploreTab::Graph) && player.shown()->is_animated() && !has_work_left_ &&
           since_result_.ms() > rest_ms;
}

void ExploreController::take_scene() {
    auto& [connection, session, player] = sessions_.active();
    Scene scene{session.governed_request(), player.frame_inputs().time, player.frame_inputs().frame};
    Request& request = scene.request;
    ViewSettings& view = request.view_settings.value();
    view = {.contrast = view.contrast, .manual = view.manual, .channel = view.channel};
    if (request.has_video() && player.shown() == session.prepared().get() && tab_ != ExploreTab::Sheet &&
        tab_ != ExploreTab::Snapshots)
        adopt_limits(request.chain, player.shown_graph());
    request.saved = player.save_simulation();

    ++generation_;
    scene.copy_number = request.saved ? generation_ : 0;
    if (std::exchange(scene_chain_, chain_key()) != scene_chain_) results_.edited_generation = generation_;
    scene_moment_ = moment_key();
    scene_ = std::make_shared<const Scene>(std::move(scene));
    scene_cost_ms_ = 0;
    since_result_ = {};
    wants_new_scene_ = false;
}

void ExploreController::store(PreviewWorker::Finished finished) {
    const auto& [kind, name, generation] = finished.key;
    const auto* held = std::get_if<std::shared_ptr<const Thumbnail>>(&finished.outcome);
    const Thumbnail* thumbnail = held != nullptr ? held->get() : nullptr;
    if (kind == JobKind::LoadsGallery || kind == JobKind::RendersGallery) {
        if (thumbnail != nullptr)
            results_.gallery.insert_or_assign(name, ui::texture_of(*thumbnail));
        else
            (kind == JobKind::LoadsGallery ? not_cached_ : failed_).insert(name);
        return;
    }
    if (generation < pipeline_generation_) return;
    // The first pictures include the building of their kernels, which says nothing about the next ones.
    scene_cost_ms_ += std::min(finished.ms, 250.0 + sessions_.active().player.costs().picture);
    since_result_ = {};
    const Error* error = std::get_if<Error>(&finished.outcome);
    const std::string why = error != nullptr ? error->what() : "";
    if (kind == JobKind::RendersThumbnail) {
        results_.thumbnails[name] = {
            thumbnail != nullptr ? std::optional(ui::texture_of(*thumbnail)) : std::nullopt, why, generation};
        return;
    }
    results_.profile.reset();
    if (auto* profile = std::get_if<LineProfile>(&finished.outcome)) results_.profile = std::move(*profile);
    results_.profile_error = why;
    profile_generation_ = generation;
}

// Textures are replaced only here, because the frame that is being drawn refers to them by then in `want`.
void ExploreController::refresh() {
    constexpr std::size_t max_kept_thumbnails = 256;
    const auto& [connection, session, player] = sessions_.active();
    const Workspace& workspace = session.workspace();
    if (worker_ && worker_->device().index != sessions_.active().device().index) worker_.reset();
    if (pipeline_ != workspace.document().pipeline() || (scene_ && (!tab_ || workspace.lacks_input()))) {
        pipeline_ = workspace.document().pipeline();
        pipeline_generation_ = generation_ + 1;
        scene_.reset();
        results_ = {.gallery = std::move(results_.gallery), .edited_generation = generation_};
    }
    if (worker_)
        for (PreviewWorker::Finished& finished : worker_->take_finished()) store(std::move(finished));
    if (results_.thumbnails.size() > max_kept_thumbnails)
        std::erase_if(results_.thumbnails, [&](const auto& entry) { return !wished_.contains(entry.first); });

    if (tab_ && (std::exchange(checked_chain_, chain_key()) != checked_chain_ || !results_.edit_check)) {
        EditCheck& check =
            results_.edit_check.emplace(EditCheck{workspace.document().chain(), workspace.request()});
        if (!check.request.inputs.empty() && check.request.inputs.size() < workspace.inputs().size())
            check.request.inputs = workspace.inputs();
    }
    // A simulation is copied between two frames, because a frame in flight would have to be cancelled for
    // that.
    if (is_scene_due() && !session.is_preparing() &&
        (player.running_ms() == 0 || !player.shown()->run.simulation()) &&
        (player.shown() == session.prepared().get() || session.messages().error() || player.is_idle())) {
        try {
            take_scene();
        } catch (const cl::Error&) {
            scene_.reset();  // The device is lost, which the session reports and recovers from.
        }
    }
}

void ExploreController::add_gallery_jobs(const Strings& names, bool may_render, Jobs& jobs) {
    if (!names.empty() && !gallery_cache_)
        gallery_cache_ = std::make_shared<const GalleryCache>(cache_folder() / "thumbnails");
    Jobs renderings;
    for (const std::string& name : names) {
        if (results_.gallery.contains(name) || failed_.contains(name)) continue;
        has_work_left_ = true;
        const auto load = [name, cache = gallery_cache_](const auto&, const auto&) {
            return cache->load(name);
        };
        const auto render = [name, cache = gallery_cache_, &catalogue = catalogue_](const auto& previewer,
                                                                                    const auto& stop) {
            auto thumbnail = previewer().thumbnail(gallery_scene(catalogue, name), std::nullopt, stop);
            cache->store(name, *thumbnail);
            return thumbnail;
        };
        if (!not_cached_.contains(name))
            jobs.push_back({{JobKind::LoadsGallery, name}, load});
        else if (may_render)
            renderings.push_back({{JobKind::RendersGallery, name}, render});
    }
    std::ranges::move(renderings, std::back_inserter(jobs));
}

void ExploreController::add_drawer_jobs(const ui::ExploreState& drawer, bool is_dragging, Jobs& jobs) {
    const PictureLine line = drawer.profile.line;
    if (drawer.tab == ExploreTab::Profile &&
        (profile_generation_ != generation_ || (results_.profile && results_.profile->line != line))) {
        has_work_left_ = true;
        jobs.push_back({{JobKind::ReadsProfile, "", generation_},
                        [scene = scene_, line](const auto& previewer, const auto& stop) {
                            return previewer().profile(*scene, line, stop);
                        }});
    }
    for (const ui::ThumbnailWish& wish : drawer.wishes) {
        const auto known = results_.thumbnails.find(wish.key);
        if (known != results_.thumbnails.end() && known->second.generation == generation_) continue;
        has_work_left_ = true;
        // A slider is about to change the chain again, and needs the device for the picture.
        if (is_dragging && known != results_.thumbnails.end()) continue;
        jobs.push_back({{JobKind::RendersThumbnail, wish.key, generation_},
                        [scene = scene_, wish](const auto& previewer, const auto& stop) {
                            return previewer().thumbnail(scene_for(wish, *scene), wish.detail, stop);
                        }});
    }
}

void ExploreController::want(const ui::ExploreState* drawer, const Strings& gallery, bool is_dragging) {
    const auto tab = drawer != nullptr ? std::optional(drawer->tab) : std::nullopt;
    if (std::exchange(tab_, tab) != tab) wants_new_scene_ = true;
    wished_.clear();
    if (drawer != nullptr) {
        if (std::exchange(refreshes_, drawer->refreshes) != refreshes_) wants_new_scene_ = true;
        for (const ui::ThumbnailWish& wish : drawer->wishes) wished_.insert(wish.key);
    }

    // The driver may build only one program at a time, so previews stop while the picture's own are built.
    const bool may_render = !sessions_.active().session.is_preparing() && !sessions_.is_switching();
    const bool is_scene_current = scene_ && !wants_new_scene_ && scene_chain_ == chain_key();
    Jobs jobs;
    has_work_left_ = false;
    add_gallery_jobs(gallery, may_render, jobs);
    if (drawer != nullptr && may_render && is_scene_current) add_drawer_jobs(*drawer, is_dragging, jobs);
    if (!worker_ && !jobs.empty())
        worker_ = std::make_unique<PreviewWorker>(catalogue_, sessions_.active().device(),
                                                  sessions_.options().preflight_server);
    if (worker_) worker_->set_jobs(std::move(jobs));
}

bool ExploreController::is_working() const {
    return has_work_left_ || is_scene_due() || (worker_ && worker_->is_busy());
}

}  // namespace cleave
