#pragma once

#include "engine/preparer.hpp"

namespace cleave {

/// The running chain as a user changes it, with no window. Changes return at once; the last good run
/// stays current until the new one is ready. Use it from one thread.
class Session {
public:
    /// `pipeline` is what the request's chain was opened by.
    Session(const Catalogue& catalogue, Executor& executor, const std::string& pipeline, Request request);

    /// Each pipeline keeps its settings while another is open. An input that does not suit it is left out.
    void open_pipeline(const std::string& pipeline);

    /// A chain or kernel opens as a pipeline; anything else becomes the input.
    void open_file(const std::string& path);

    void choose_variant(const std::string& variant);
    void choose_stage(const std::string& stage);
    void set_value(std::size_t step, std::size_t parameter, Value value);

    /// The room that the window has for the picture.
    void set_bounds(Size bounds);

    /// Sends on the changes so far, and takes up what has become ready. Returns whether that is a new run.
    bool update();

    /// Notes that the current run failed, and stops it.
    void fail(const std::string& error);
    void dismiss_error() { error_.clear(); }

    const std::string& pipeline() const { return pipeline_; }
    const Names& pipelines() const { return pipelines_; }
    const Request& request() const { return request_; }
    const Names& stages() const { return stages_; }  ///< inputs too: all that can be shown
    const std::shared_ptr<Prepared>& prepared() const { return prepared_; }
    const std::string& error() const { return error_; }
    bool lacks_input() const { return request_.inputs.size() < request_.chain.inputs_needed(); }
    bool is_preparing() const { return changed_ || preparer_.is_busy(); }

private:
    Request fresh_request(const std::string& pipeline) const;
    void switch_to(const std::string& pipeline, Request request);

    const Catalogue& catalogue_;
    std::vector<Input> inputs_;
    std::string pipeline_;
    Names pipelines_;
    Request request_;
    std::map<std::string, Request> others_;
    Names stages_;
    std::vector<Size> sizes_;  // of the graph last sent
    bool changed_ = true;
    bool resized_ = false;
    std::string error_;
    std::shared_ptr<Prepared> prepared_;
    Preparer preparer_;
};

}  // namespace cleave
