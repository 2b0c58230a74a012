#include "session/session.hpp"

#include <algorithm>
#include <filesystem>

#include "chain/variants.hpp"
#include "core/error.hpp"

namespace cleave {
namespace {

constexpr double watch_period_ms = 50, query_period_ms = 200;

bool suits(const Input& input, InputKind kind) {
    return kind == InputKind::Any || input.is_series() == (kind == InputKind::Series);
}

/// Cameras and microscopes store 10 to 14 bits in 16, which is nearly black as it stands.
bool is_dim(const Image& image) {
    if (image.depth != 16) return false;
    for (std::size_t i = 0; i < image.values.size(); ++i)
        if (image.values[i] > 0.25f && (image.channels == 1 || i % 4 != 3)) return false;
    return true;
}

bool is_same_pipeline(const std::string& a, const std::string& b) {
    std::error_code ignored;
    return a == b || std::filesystem::equivalent(a, b, ignored);
}

}  // namespace

Session::Session(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight,
                 Document document, Request start)
    : catalogue_(catalogue),
      inputs_(start.inputs),
      pipelines_(catalogue.pipeline_names()),
      request_(std::move(start)),
      error_(document.fault()),
      build_worker_(catalogue, executor, std::move(preflight)) {
    std::erase_if(pipelines_, [&](const std::string& name) {
        return find_name(catalogue.demo_names(), name).has_value();
    });
    if (request_.variant == as_custom({}).name && !request_.chain.variants.empty())
        document.add_setting(edit::Recut{request_.chain.variant(request_.variant)});
    open_.push_back({std::move(document), request_.variant, request_.stage});
    for (const Input& input : inputs_) take_note_of(input);
    follow_document();
}

void Session::follow_document() {
    const Open& open = open_.back();
    const Chain& chain = open.document.chain();
    if (!find_name(pipelines_, open.document.pipeline())) pipelines_.push_back(open.document.pipeline());
    request_.inputs = open.takes_inputs ? inputs_ : std::vector<Input>{};
    request_.inputs.resize(
        std::min(request_.inputs.size(), with_inputs(chain, request_.inputs.size()).inputs_needed()));
    request_.chain = with_inputs(chain, request_.inputs.size());
    take_samples();
    std::string tuned = tunings_.offer_to(request_, catalogue_);
    if (chain.lesson) tuned.clear();  // it would give the answer away
    request_.variant =
        find_name(names_of(request_.chain.variants, &Variant::name), open.variant) ? open.variant : tuned;
    changed_ = true;
}

// The same card is given again, so that it is made and uploaded only once.
void Session::take_samples() {
    const auto& size = request_.chain.sample;
    if (!size || !lacks_input()) return;
    if (sample_ && sample_->image->size == request_.sizing.exact.value_or(*size) &&
        suits(*sample_, request_.chain.input_kind))
        request_.inputs.resize(request_.chain.inputs_needed(), *sample_);
    add_samples(request_);
    sample_ = request_.inputs.back();
}

void Session::use(TuningStore tunings) {
    tunings_ = std::move(tunings);
    follow_document();
}

void Session::recut(const Variant& variant) {
    for (const Variant& known : request_.chain.variants)
        if (known.runs_like(variant)) return choose_variant(std::string(known.name));
    const Variant custom = as_custom(variant);
    open_.back().variant = custom.name;
    with_document([&](Document& document) { document.edit(edit::Recut{custom}); });
}

void Session::open_pipeline(const std::string& pipeline) {
    const auto known = std::ranges::find_if(
        open_, [&](const Open& open) { return is_same_pipeline(open.document.pipeline(), pipeline); });
    if (known != open_.end()) {
        open_.splice(open_.end(), open_, known);
    } else {
        open_.push_back({Document(catalogue_, pipeline)});
        open_.back().takes_inputs = inputs_.empty() || suits(inputs_[0], document().chain().input_kind);
    }
    error_ = document().fault();
    follow_document();
}

void Session::play(const PlaylistItem& item) {
    for (const Open& open : open_)
        if (open.is_from_playlist && open.document.is_modified()) edited_items_.push_back(open.document);
    std::erase_if(open_, [](const Open& open) { return open.is_from_playlist; });
    std::erase_if(edited_items_, [&](const Document& edited) {
        return edited.pipeline() == item.document.pipeline() &&
               same_chain(edited.chain(), item.document.chain());
    });
    const auto is_its = [&](const Open& open) {
        return open.document.pipeline() == item.document.pipeline();
    };
    if (!item.seconds && std::ranges::any_of(open_, is_its)) return open_pipeline(item.document.pipeline());
    if (!item.inputs.empty()) inputs_ = item.inputs;
    open_.push_back({item.document, item.variant, "", !item.inputs.empty(), item.seconds.has_value()});
    error_.clear();
    follow_document();
}

void Session::take_over(const Session& other) {
    inputs_ = other.inputs_;
    pipelines_ = other.pipelines_;
    open_ = std::list(other.open_);
    edited_items_ = std::list(other.edited_items_);
    request_.look = other.request_.look;
    request_.sizing = other.request_.sizing;
    announcement_ = other.announcement_;
    error_.clear();
    follow_document();
}

void Session::resume(std::shared_ptr<const SavedSimulation> saved) {
    request_.saved = std::move(saved);
    changed_ = true;
}

void Session::open_file(const std::string& path) {
    if (catalogue_.knows(path)) return open_pipeline(path);
    if (lower_case(path).ends_with(".cube")) return take_cube(path);
    loading_.push_back(std::async(std::launch::async, [path] { return read_input(path); }));
}

void Session::take_note_of(const Input& input) {
    auto& look = request_.look;
    if (look && look->contrast == ViewSettings::Contrast::Usual && is_dim(*input.image))
        look->contrast = ViewSettings::Contrast::Automatic;
    const std::string name = std::filesystem::path(input.name).filename().string();
    for (const ReadNote& remark : input.remarks)
        if (remark.kind != ReadNote::Kind::IdleOption)
            notes_.push_back(fmt::format("{}: {}", name, remark.text));
}

void Session::take_cube(const std::string& path) {
    const auto cube_of = [](const StageUse& use) {
        const auto found = std::ranges::find(use.stage->parameters, Parameter::Type::Cube, &Parameter::type);
        return found != use.stage->parameters.end() ? &*found : nullptr;
    };
    with_document([&](Document& document) {
        if (std::ranges::none_of(document.chain().stages, cube_of))
            document.edit(edit::Add{catalogue_.defaults().for_cube});
        const StageUse& use = *std::ranges::find_if(document.chain().stages, cube_of);
        document.edit(edit::Set{use.name, cube_of(use)->name, cube_of(use)->parse(path)});
    });
}

void Session::take_input(const Input& input) {
    // A chain that waits for a second input gets this one there.
    const std::size_t slot = lacks_input() && open_.back().takes_inputs ? inputs_.size() : 0;
    inputs_.resize(std::max(slot + 1, inputs_.size()));
    inputs_[slot] = input;
    notes_.clear();
    take_note_of(input);
    for (Open& open : open_) open.takes_inputs = suits(inputs_[0], open.document.chain().input_kind);
    const bool was_waiting = lacks_input();
    follow_document();
    if (request_.inputs.empty() && !was_waiting) open_pipeline(pipeline_for(input, catalogue_));
}

void Session::with_document(const std::function<void(Document&)>& change) {
    try {
        const std::size_t stages = document().chain().stages.size();
        change(open_.back().document);
        error_ = document().fault().empty() ? error_ : document().fault();
        if (document().chain().stages.size() > stages) open_.back().stage.clear();  // to show what was added
        follow_document();
    } catch (const std::exception& error) {
        error_ = describe(error);
    }
}

void Session::choose_variant(const std::string& variant) {
    open_.back().variant = variant;
    follow_document();
}

// The last stage is remembered as "the last", so that it follows the chain's end.
void Session::choose_stage(const std::string& stage) {
    open_.back().stage = !stages_.empty() && stage == stages_.back() ? "" : stage;
    changed_ = true;
}

void Session::set_look(ViewSettings look) {
    changed_ = changed_ || look != request_.look;
    request_.look = std::move(look);
}

void Session::set_bounds(Size bounds) {
    resized_ = resized_ || bounds != request_.sizing.bounds;
    request_.sizing.bounds = bounds;
}

void Session::set_quality(QualityLevel quality) {
    changed_ = std::exchange(quality_, quality) != quality || changed_;
}

void Session::inspect(InspectionQuery query, FrameInputs frame_inputs, bool is_playing) {
    query.snapshot = std::exchange(wants_snapshot_, false);
    if (!prepared_ || !query.asks_anything()) return;
    const bool moves_on = prepared_->is_animated() && frame_inputs.frame != asked_frame_.frame &&
                          (!is_playing || query.snapshot || since_query_.ms() > query_period_ms);
    if (moves_on) {
        asked_frame_ = frame_inputs;
        since_query_ = {};
    }
    if (std::exchange(asked_, query) != query || moves_on || query.snapshot)
        build_worker_.ask(query, asked_frame_);
}

bool Session::watch_files() {
    if (since_watch_.ms() < watch_period_ms) return false;
    since_watch_ = {};
    const bool have_changed = open_.back().document.files_have_changed();
    if (have_changed) with_document(&Document::reload);
    return have_changed;
}

bool Session::update() {
    bool is_new = false;
    try {
        if (is_loading() && loading_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
            std::future<Input> loaded = std::move(loading_.front());
            loading_.pop_front();
            is_new = true;
            take_input(loaded.get());
        }
        if (changed_ || resized_) submit();
    } catch (const std::exception& error) {
        error_ = describe(error);
    }
    return take_results() || is_new;
}

void Session::submit() {
    const bool changed = std::exchange(changed_, false);
    resized_ = false;
    if (lacks_input()) return stages_.clear();
    request_.stage.clear();
    const Graph graph = graph_of(request_, catalogue_);
    stages_ = names_of(graph, &Node::name);
    if (find_name(stages_, open_.back().stage)) request_.stage = open_.back().stage;
    std::vector<Size> sizes;
    for (const Node& node : graph) sizes.push_back(node.size);
    if (std::exchange(sizes_, sizes) == sizes && !changed) return;
    ++request_.serial;
    governed_ = at_quality(request_, quality_, catalogue_);
    build_worker_.submit(governed_);
}

bool Session::take_results() {
    BuildWorker::BuildResults results = build_worker_.take();
    if (results.outcome) {
        error_ = results.outcome->error.empty() ? document().fault() : results.outcome->error;
        if (results.outcome->prepared) prepared_ = results.outcome->prepared;
        if (prepared_ && prepared_->serial == request_.serial && !changed_)
            request_.saved = governed_.saved = nullptr;
        asked_.reset();
    }
    if (lacks_input()) prepared_.reset();
    if (results.hazard) hazard_ = *results.hazard;
    if (results.findings) {
        findings_ = std::move(*results.findings);

        if (findings_.snapshot && request_.look) {
            request_.look->snapshot = findings_.snapshot;
            request_.look->against.clear();
            changed_ = true;
        }
    }
    return results.outcome || results.findings || results.hazard;
}

void Session::fail(const std::string& error) {
    error_ = error;
    prepared_.reset();
}

std::vector<const Document*> Session::documents() const {
    std::vector<const Document*> documents;
    for (const Document& item : edited_items_) documents.push_back(&item);
    for (const Open& open : open_) documents.push_back(&open.document);
    return documents;
}

Strings Session::all_warnings() const {
    Strings warnings = prepared_ ? prepared_->warnings : Strings{};
    warnings.insert(warnings.end(), document().warnings().begin(), document().warnings().end());
    if (prepared_ && prepared_->run.simulation())
        if (const std::string blow_up = prepared_->run.simulation()->history().blow_up; !blow_up.empty())
            warnings.insert(warnings.begin(), blow_up);
    if (!hazard_.empty()) warnings.insert(warnings.begin(), hazard_);
    if (!announcement_.empty()) warnings.insert(warnings.begin(), announcement_);
    return warnings;
}

Strings Session::warnings() const {
    return all_warnings() == dismissed_ ? Strings{} : all_warnings();
}

}  // namespace cleave
