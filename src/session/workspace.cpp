#include "session/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <utility>

#include "chain/variants.hpp"
#include "core/error.hpp"
#include "engine/checkpoint/fitting.hpp"

namespace cleave {
namespace {

bool suits(const Input& input, InputKind kind) {
    return kind == InputKind::Any || input.is_series() == (kind == InputKind::Series);
}

/// Returns whether a 16-bit picture uses only the bottom of its range. Cameras and microscopes store 10 to 14
/// bits in 16, which looks nearly black unless it is stretched.
bool is_dim(const ImageView& image) {
    if (image.depth != 16) return false;
    return !image.any_row([&](std::span<const float> row) {
        for (std::size_t i = 0; i < row.size(); ++i)
            if (row[i] > 0.25f && (image.channels == 1 || image.is_data || i % 4 != 3)) return true;
        return false;
    });
}

bool is_same_pipeline(const std::string& a, const std::string& b) {
    std::error_code ignored;
    return a == b || std::filesystem::equivalent(a, b, ignored);
}

}  // namespace

Workspace::Workspace(const Catalogue& catalogue, MessageLog& messages, Document document, Request start)
    : catalogue_(catalogue),
      messages_(messages),
      pipelines_(catalogue.pipeline_names()),
      request_(std::move(start)),
      window_sizing_(request_.sizing) {
    std::erase_if(pipelines_, [&](const std::string& name) {
        return find_name(catalogue.demo_names(), name).has_value();
    });
    add_job(std::move(document), request_);
    if (const auto resumption = std::exchange(request_.resumption, std::nullopt)) resume(*resumption);
}

void Workspace::add_job(Document document, const Request& start) {
    inputs_ = start.inputs;
    for (; !inputs_.empty() && inputs_.back().is_sample; inputs_.pop_back()) sample_ = inputs_.back();
    messages_.set_error(document.error());
    if (start.variant == as_custom({}).name && !start.chain.variants.empty())
        document.add_setting(edit::SetVariant{start.chain.variant(start.variant)});
    open_.push_back({std::move(document), start.variant, start.stage});
    for (const Input& input : inputs_) on_new_input(input);
    update_request();
}

void Workspace::open_job(Document document, const Request& start) {
    document.use_open_files(this->document().open_files());
    std::erase_if(open_, [&](const OpenPipeline& open) {
        return is_same_pipeline(open.document.pipeline(), document.pipeline()) &&
               !open.document.is_modified();
    });
    add_job(std::move(document), start);
}

void Workspace::discard_new_file(const SourceFile& file) {
    const std::string key = source_key(file.path());
    const auto is_the_file = [&](const OpenPipeline& open) {
        return source_key(open.document.pipeline()) == key;
    };
    for (const OpenPipeline& open : open_)
        for (const StageUse& use : open.document.chain().stages)
            if (!is_the_file(open) && source_key(use.stage->path) == key)
                throw Error("{} uses {}, so remove that stage or undo its addition first",
                            open.document.chain().name, file.name());
    if (std::ranges::all_of(open_, is_the_file)) open_pipeline(catalogue_.defaults().pipeline);
    open_files().close(file);
    std::erase_if(open_, is_the_file);
    std::erase_if(pipelines_, [&](const std::string& pipeline) { return source_key(pipeline) == key; });
    update_request();
}

void Workspace::use_test_card() {
    open_.back().uses_test_card = true;
    update_request();
}

void Workspace::update_request() {
    const OpenPipeline& open = open_.back();
    const Chain& chain = open.document.chain();
    if (!find_name(pipelines_, open.document.pipeline())) pipelines_.push_back(open.document.pipeline());
    request_.sizing = open.resumed_sizing.value_or(window_sizing_);
    request_.keeps_sizing = open.resumed_sizing.has_value();
    request_.inputs = open.takes_inputs ? inputs_ : std::vector<Input>{};
    request_.inputs.resize(
        std::min(request_.inputs.size(), with_inputs(chain, request_.inputs.size()).inputs_needed()));
    request_.chain = with_inputs(chain, request_.inputs.size());
    if (open.uses_test_card && inputs_.empty() && !chain.sample) request_.chain.sample = Size{640, 400};
    add_test_cards();
    std::string tuned = tunings_.offer_to(request_, catalogue_);
    if (chain.opens_untuned) tuned.clear();
    request_.variant =
        find_name(strings_of(request_.chain.variants, &Variant::name), open.variant) ? open.variant : tuned;
    changed_ = true;
}

// The previous test card is reused, so that it is made and uploaded only once.
void Workspace::add_test_cards() {
    const auto& size = request_.chain.sample;
    if (!size || !lacks_input()) return;
    if (sample_ && sample_->image->size == request_.sizing.exact.value_or(*size) &&
        suits(*sample_, request_.chain.input_kind))
        request_.inputs.resize(request_.chain.inputs_needed(), *sample_);
    add_samples(request_);
    sample_ = request_.inputs.back();
}

void Workspace::use_tunings(TuningStore tunings) {
    tunings_ = std::move(tunings);
    update_request();
}

void Workspace::use_custom_variant(const Variant& variant) {
    for (const Variant& known : request_.chain.variants)
        if (known.runs_like(variant)) return choose_variant(std::string(known.name));
    const Variant custom = as_custom(variant);
    open_.back().variant = custom.name;
    with_document([&](Document& document) { document.edit(edit::SetVariant{custom}); });
}

void Workspace::open_pipeline(const std::string& pipeline) {
    const auto known = std::ranges::find_if(open_, [&](const OpenPipeline& open) {
        return is_same_pipeline(open.document.pipeline(), pipeline);
    });
    if (known != open_.end()) {
        open_.splice(open_.end(), open_, known);
    } else {
        open_.push_back({Document(catalogue_, pipeline, {}, {}, document().open_files())});
        open_.back().takes_inputs = inputs_.empty() || suits(inputs_[0], document().chain().input_kind);
    }
    messages_.set_error(document().error());
    update_request();
}

void Workspace::play(const PlaylistItem& item) {
    const std::shared_ptr<SourceFiles> files = document().open_files();
    for (const OpenPipeline& open : open_)
        if (open.is_from_playlist && open.document.is_modified()) edited_items_.push_back(open.document);
    std::erase_if(open_, [](const OpenPipeline& open) { return open.is_from_playlist; });
    std::erase_if(edited_items_, [&](const Document& edited) {
        return edited.pipeline() == item.document.pipeline() &&
               same_chain(edited.chain(), item.document.chain());
    });
    const auto has_same_pipeline = [&](const OpenPipeline& open) {
        return open.document.pipeline() == item.document.pipeline();
    };
    if (!item.seconds && std::ranges::any_of(open_, has_same_pipeline))
        return open_pipeline(item.document.pipeline());
    if (!item.inputs.empty()) inputs_ = item.inputs;
    open_.push_back({item.document, item.variant, "", !item.inputs.empty(), item.seconds.has_value()});
    open_.back().document.use_open_files(files);
    messages_.set_error({});
    update_request();
}

void Workspace::copy_from(const Workspace& other) {
    inputs_ = other.inputs_;
    pipelines_ = other.pipelines_;
    open_ = std::list(other.open_);
    edited_items_ = std::list(other.edited_items_);
    request_.view_settings = other.request_.view_settings;
    window_sizing_ = other.window_sizing_;
    messages_.set(MessageLog::Topic::Window, other.messages_.on(MessageLog::Topic::Window));
    messages_.set_error({});
    update_request();
}

void Workspace::resume(std::shared_ptr<const SavedSimulation> saved) {
    request_.saved = std::move(saved);
    changed_ = true;
}

void Workspace::resume(const Resumption& resumption) {
    Request fitted = request_;
    fitted.resumption = resumption;
    fitted.sizing = window_sizing_;
    const std::vector<ParameterAddress> changed = adopt_checkpoint_sizes(fitted, catalogue_);
    require_checkpoint_fits(fitted, graph_of(fitted, catalogue_));
    for (const ParameterAddress& address : changed)
        open_.back().document.add_setting(
            edit::Set{address.stage_name, address.parameter, *fitted.chain.value_at(address)});
    open_.back().resumed_sizing = fitted.sizing;
    request_.resumption = resumption;
    update_request();
}

void Workspace::release_size() {
    if (std::exchange(open_.back().resumed_sizing, std::nullopt)) update_request();
}

void Workspace::on_new_input(const Input& input) {
    auto& view = request_.view_settings;
    if (view && view->contrast == ViewSettings::Contrast::Usual && is_dim(*input.image))
        view->contrast = ViewSettings::Contrast::Automatic;
    const std::string name = std::filesystem::path(input.name).filename().string();
    for (const ReadNote& note : input.notes)
        if (note.kind != ReadNote::Kind::UnusedOption)
            messages_.add(MessageLog::Topic::File, fmt::format("{}: {}", name, note.text));
}

void Workspace::use_cube(const std::string& path) {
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

void Workspace::add_input(const Input& input) {
    // If the chain is waiting for a further input, this becomes that input.
    const std::size_t slot = lacks_input() && open_.back().takes_inputs ? inputs_.size() : 0;
    inputs_.resize(std::max(slot + 1, inputs_.size()));
    inputs_[slot] = input;
    messages_.set(MessageLog::Topic::File, {});
    on_new_input(input);
    for (OpenPipeline& open : open_) open.takes_inputs = suits(inputs_[0], open.document.chain().input_kind);
    const bool was_waiting = lacks_input();
    update_request();
    const Catalogue::Defaults& defaults = catalogue_.defaults();
    const bool is_viewer =
        !document().is_modified() &&
        find_name({defaults.for_picture, defaults.for_grid, defaults.for_series}, document().pipeline());
    if ((std::exchange(chooses_pipeline_, false) && is_viewer) || (request_.inputs.empty() && !was_waiting))
        open_pipeline(pipeline_for(input, catalogue_));
}

void Workspace::with_document(const std::function<void(Document&)>& change) {
    try {
        const std::size_t stages = document().chain().stages.size();
        change(open_.back().document);
        if (document().error()) messages_.set_error(document().error());
        if (document().chain().stages.size() > stages) open_.back().stage.clear();  // to show what was added
        update_request();
    } catch (const std::exception& error) {
        messages_.set_error(as_error(error));
    }
}

void Workspace::choose_variant(const std::string& variant) {
    open_.back().variant = variant;
    update_request();
}

// The last stage is stored as an empty name, so that the choice follows the end of the chain as it is edited.
void Workspace::choose_stage(const std::string& stage) {
    open_.back().stage = !stages_.empty() && stage == stages_.back() ? "" : stage;
    changed_ = true;
}

void Workspace::set_view_settings(ViewSettings view) {
    changed_ = changed_ || view != request_.view_settings;
    request_.view_settings = std::move(view);
}

void Workspace::set_bounds(Size bounds) {
    window_sizing_.bounds = bounds;
    if (request_.keeps_sizing) return;
    resized_ = resized_ || bounds != request_.sizing.bounds;
    request_.sizing.bounds = bounds;
}

bool Workspace::reload_if_changed() {
    open_files().follow_disk();
    const bool have_changed = open_.back().document.files_have_changed();
    if (have_changed) with_document(&Document::reload);
    return have_changed;
}

bool Workspace::commit(bool force) {
    const bool changed = std::exchange(changed_, false) || force, resized = std::exchange(resized_, false);
    if (!changed && !resized) return false;
    if (lacks_input()) {
        stages_.clear();
        return false;
    }
    request_.stage.clear();
    const Graph graph = graph_of(request_, catalogue_);
    stages_ = picture_names(graph);
    if (find_name(stages_, open_.back().stage)) request_.stage = open_.back().stage;

    // Resizing the window matters only if that changes the size of some picture.
    std::vector<Size> sizes;
    for (const Node& node : graph) sizes.push_back(node.size);
    if (std::exchange(sizes_, sizes) == sizes && !changed) return false;
    ++request_.serial;
    return true;
}

std::vector<const Document*> Workspace::documents() const {
    std::vector<const Document*> documents;
    for (const Document& item : edited_items_) documents.push_back(&item);
    for (const OpenPipeline& open : open_) documents.push_back(&open.document);
    return documents;
}

}  // namespace cleave
