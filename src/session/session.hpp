#pragma once

#include <future>
#include <list>

#include "core/stopwatch.hpp"
#include "engine/tuning_store.hpp"
#include "player/governor.hpp"
#include "session/build_worker.hpp"
#include "session/playlist_item.hpp"

namespace cleave {

/// The running chain as a user changes it, with no window. Changes return at once; the last good run
/// stays current until the new one is ready. A change that cannot be made becomes the error.
/// Use it from one thread.
class Session {
public:
    /// `start` gives all but the chain, which is the document's. It may bring a variant of its own.
    Session(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight,
            Document document, Request start);

    /// Each pipeline keeps its settings while another is open. An input that does not suit it is left out.
    void open_pipeline(const std::string& pipeline);

    /// Opens a show's item. A playlist's is apart from the user's own work, and is closed when the next
    /// comes. If it has unsaved edits, it stays among the `documents`.
    void play(const PlaylistItem& item);

    /// Takes on another session's pipelines, inputs and look, to run them on this one's device.
    void take_over(const Session& other);

    /// What the next run's simulation goes on from.
    void resume(std::shared_ptr<const SavedSimulation> saved);

    /// A chain or kernel opens as a pipeline, and a .cube joins the chain; anything else is read in the
    /// background and becomes the input.
    void open_file(const std::string& path);

    /// Lets `change` at the document.
    void with_document(const std::function<void(Document&)>& change);
    void end_gesture() { open_.back().document.end_gesture(); }

    void choose_variant(const std::string& variant);

    /// Runs the chain that way: as one of its variants, if any is alike, and else as its custom one.
    void recut(const Variant& variant);

    /// What `cleave tune` has found becomes the default, for the chains that it fits.
    void use(TuningStore tunings);

    void choose_stage(const std::string& stage);
    void set_look(ViewSettings look);

    /// The room that the window has for the picture.
    void set_bounds(Size bounds);

    void set_quality(QualityLevel quality);

    /// Keeps the findings up with the picture of that moment.
    void inspect(InspectionQuery query, FrameInputs frame_inputs, bool is_playing);

    /// Makes the picture the look's snapshot, soon.
    void take_snapshot() { wants_snapshot_ = true; }

    /// Reloads files that have changed. Returns whether there were any.
    bool watch_files();

    /// Sends on the changes so far, and takes up what has become ready. Returns whether there is anything new
    /// to show.
    bool update();

    void cancel_measuring() { build_worker_.cancel(); }

    /// Notes that the current run failed, and stops it.
    void fail(const std::string& error);
    void report(const std::string& error) { error_ = error; }
    void dismiss_error() { error_.clear(); }
    void note(const std::string& text) { notes_.push_back(text); }
    void dismiss_notes() { notes_.clear(); }

    /// A warning about the session itself, which stays until it is dismissed.
    void announce(const std::string& text) { announcement_ = text; }
    void dismiss_warnings() {
        announcement_.clear();
        dismissed_ = all_warnings();
    }

    const Document& document() const { return open_.back().document; }
    std::vector<const Document*> documents() const;  ///< the current one last
    const Strings& pipelines() const { return pipelines_; }
    const std::vector<Input>& inputs() const { return inputs_; }  ///< even those that the chain leaves out
    const Request& request() const { return request_; }

    /// The last request, at the effort that it ran with.
    const Request& governed() const { return governed_; }

    const Strings& stages() const { return stages_; }  ///< inputs too: all that can be shown
    const std::shared_ptr<PreparedRun>& prepared() const { return prepared_; }
    const InspectionResult& findings() const { return findings_; }
    const std::string& error() const { return error_; }
    Strings warnings() const;

    /// What the readers and writers of files had to say, until `dismiss_notes`.
    const Strings& notes() const { return notes_; }
    bool lacks_input() const { return request_.inputs.size() < request_.chain.inputs_needed(); }
    bool is_loading() const { return !loading_.empty(); }
    bool is_preparing() const { return changed_ || is_loading() || build_worker_.is_preparing(); }
    std::optional<double> share_measured() const { return build_worker_.share_measured(); }
    bool is_busy() const { return is_preparing() || build_worker_.is_busy(); }

private:
    struct Open {
        Document document;
        std::string variant, stage;
        bool takes_inputs = true;
        bool is_from_playlist = false;
    };

    void follow_document();
    void take_samples();
    void take_input(const Input& input);
    void take_note_of(const Input& input);
    void take_cube(const std::string& path);
    void submit();
    bool take_results();
    Strings all_warnings() const;

    const Catalogue& catalogue_;
    TuningStore tunings_;
    std::vector<Input> inputs_;
    std::optional<Input> sample_;
    std::list<std::future<Input>> loading_;
    Strings pipelines_;
    std::list<Open> open_;              // the current one last
    std::list<Document> edited_items_;  // of a playlist, which has gone on
    Request request_, governed_;
    QualityLevel quality_;
    Strings stages_;
    std::vector<Size> sizes_;  // of the graph last sent
    bool changed_ = true, resized_ = false, wants_snapshot_ = false;
    Stopwatch since_watch_, since_query_;
    std::string error_, hazard_, announcement_;
    Strings dismissed_, notes_;
    std::shared_ptr<PreparedRun> prepared_;
    std::optional<InspectionQuery> asked_;
    FrameInputs asked_frame_;
    InspectionResult findings_;
    BuildWorker build_worker_;
};

}  // namespace cleave
