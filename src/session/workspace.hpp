#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/tuning/tuning_store.hpp"
#include "session/message_log.hpp"
#include "session/playlist_item.hpp"

namespace cleave {

/// Holds the pipelines and inputs that a user has open, and how the user has chosen to view them. The
/// workspace keeps one Request up to date from these, but builds and runs nothing. If a change fails, its
/// error goes to the MessageLog.
class Workspace {
public:
    /// `start` supplies everything except the chain, which comes from the document. If `start` selects a
    /// custom variant, that variant is added to the document.
    Workspace(const Catalogue& catalogue, MessageLog& messages, Document document, Request start);

    /// Starts on what the constructor takes, once that has been read. The open pipelines stay.
    void open_job(Document document, const Request& start);
    /// Opens a pipeline, or returns to it. Each pipeline keeps its settings while another is open. An input
    /// that does not suit the pipeline is left out.
    void open_pipeline(const std::string& pipeline);
    /// Opens a show's item. An item of a playlist is kept apart from the user's own work, and is closed when
    /// the next one comes. If it has unsaved edits, it stays among the `documents`.
    void play(const PlaylistItem& item);
    /// Gives a .cube file to the first stage that takes one, and adds such a stage if there is none.
    void use_cube(const std::string& path);
    /// Replaces the first input, unless the chain is waiting for a further one.
    void add_input(const Input& input);
    /// Makes the next input open in the pipeline that shows it best, if the open one is only such a viewer.
    void choose_pipeline_for_next_input() { chooses_pipeline_ = true; }
    /// Gives the open pipeline a test card for as long as there is no input, so that new code shows a
    /// picture.
    void use_test_card();
    /// Closes a file that was never saved, with the pipeline that it is, if any. Throws if a stage uses it.
    void discard_new_file(const SourceFile& file);
    /// Copies another workspace's pipelines, inputs and view, so that they can run on another device.
    void copy_from(const Workspace& other);

    /// Calls `change` with the open document.
    void with_document(const std::function<void(Document&)>& change);
    void end_gesture() { open_.back().document.end_gesture(); }
    /// Reloads the document if its files have changed, and returns whether they had.
    bool reload_if_changed();

    void choose_variant(const std::string& variant);
    /// Runs the chain with these cuts. If the chain has an equivalent variant, that one is chosen, and
    /// otherwise the cuts become its custom variant.
    void use_custom_variant(const Variant& variant);
    /// Makes what `cleave tune` has found the default, for the chains that it fits.
    void use_tunings(TuningStore tunings);
    void choose_stage(const std::string& stage);
    void set_view_settings(ViewSettings view_settings);
    /// Sets the space that the window has for the picture.
    void set_bounds(Size bounds);
    /// Sets the states from which the next run's simulation continues.
    void resume(std::shared_ptr<const SavedSimulation> saved);
    /// Makes the next run continue from a checkpoint. The open pipeline then keeps the checkpoint's size, and
    /// any parameters that set its states' sizes. Throws, and changes nothing, if the checkpoint does not
    /// fit.
    void resume(const Resumption& resumption);
    /// Makes the open pipeline follow the window's size again, after a checkpoint has fixed its size.
    void release_size();

    /// Returns whether the request must be prepared again, and if so gives it a new serial number. `force`
    /// counts as a change. Throws for a mistake that can be found without a device.
    bool commit(bool force);
    bool has_changes() const { return changed_; }
    /// Call it once a run has loaded the states that were given to `resume`.
    void forget_saved_states() {
        request_.saved = nullptr;
        request_.resumption.reset();
    }

    const Request& request() const { return request_; }
    const Document& document() const { return open_.back().document; }
    std::vector<const Document*> documents() const;  ///< the open one comes last
    SourceFiles& open_files() const { return *document().open_files(); }
    const Strings& pipelines() const { return pipelines_; }
    const std::vector<Input>& inputs() const { return inputs_; }  ///< including any that the chain ignores
    const Strings& stages() const { return stages_; }  ///< all that can be shown, including the inputs
    bool lacks_input() const { return request_.inputs.size() < request_.chain.inputs_needed(); }

private:
    /// An open document, and the variant and stage that the user has chosen for it.
    struct OpenPipeline {
        Document document;
        std::string variant, stage;
        bool takes_inputs = true;
        bool is_from_playlist = false;
        std::optional<OutputSizing> resumed_sizing;
        bool uses_test_card = false;
    };

    void add_job(Document document, const Request& start);
    void update_request();
    void add_test_cards();
    void on_new_input(const Input& input);

    const Catalogue& catalogue_;
    MessageLog& messages_;
    TuningStore tunings_;
    std::vector<Input> inputs_;
    std::optional<Input> sample_;
    Strings pipelines_;
    std::list<OpenPipeline> open_;      // the current one comes last
    std::list<Document> edited_items_;  // earlier playlist items that have unsaved edits
    Request request_;
    OutputSizing window_sizing_;
    Strings stages_;
    std::vector<Size> sizes_;  // of each node in the graph that was last committed
    bool changed_ = true, resized_ = false, chooses_pipeline_ = false;
};

}  // namespace cleave
