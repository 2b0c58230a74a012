#include "engine/session.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace cleave {
namespace {

bool suits(const Input& input, InputKind kind) {
    return kind == InputKind::Any || input.is_series() == (kind == InputKind::Series);
}

}  // namespace

Session::Session(const Catalogue& catalogue, Executor& executor, const std::string& pipeline, Request request)
    : catalogue_(catalogue),
      inputs_(request.inputs),
      pipelines_(catalogue.pipeline_names()),
      preparer_(catalogue, executor) {
    switch_to(pipeline, std::move(request));
}

Request Session::fresh_request(const std::string& pipeline) const {
    Request request = request_;
    const Chain chain = catalogue_.open(pipeline);
    request.inputs = inputs_;
    if (!inputs_.empty() && !suits(inputs_[0], chain.input_kind)) request.inputs.clear();
    request.inputs.resize(
        std::min(request.inputs.size(), with_inputs(chain, request.inputs.size()).inputs_needed()));
    request.chain = with_inputs(chain, request.inputs.size());
    request.variant.clear();
    request.stage.clear();
    return request;
}

void Session::switch_to(const std::string& pipeline, Request request) {
    if (!find_name(pipelines_, pipeline)) pipelines_.push_back(pipeline);
    pipeline_ = pipelines_[*find_name(pipelines_, pipeline)];
    request_ = std::move(request);
    changed_ = true;
}

void Session::open_pipeline(const std::string& pipeline) {
    if (pipeline == pipeline_) return;
    try {
        const auto known = others_.find(pipeline);
        Request request = known != others_.end() ? known->second : fresh_request(pipeline);
        request.sizing = request_.sizing;
        others_[pipeline_] = request_;
        switch_to(pipeline, std::move(request));
    } catch (const Error& error) {
        error_ = error.what();
    }
}

void Session::open_file(const std::string& path) {
    if (catalogue_.knows(path)) return open_pipeline(path);
    try {
        const Input input = read_input(path);
        inputs_.resize(std::max<std::size_t>(1, inputs_.size()));
        inputs_[0] = input;
        others_.clear();
        if (!request_.inputs.empty() && suits(input, request_.chain.input_kind)) {
            request_.inputs[0] = input;
            changed_ = true;
        } else {
            const std::string pipeline = lacks_input() ? pipeline_ : pipeline_for(input, catalogue_);
            switch_to(pipeline, fresh_request(pipeline));
        }
    } catch (const std::exception& error) {
        error_ = describe(error);
    }
}

void Session::choose_variant(const std::string& variant) {
    request_.variant = variant;
    changed_ = true;
}

void Session::choose_stage(const std::string& stage) {
    request_.stage = stage;
    changed_ = true;
}

void Session::set_value(std::size_t step, std::size_t parameter, Value value) {
    request_.chain.steps.at(step).values.at(parameter) = std::move(value);
    changed_ = true;
}

void Session::set_bounds(Size bounds) {
    resized_ = resized_ || bounds != request_.sizing.bounds;
    request_.sizing.bounds = bounds;
}

bool Session::update() {
    const bool changed = std::exchange(changed_, false), resized = std::exchange(resized_, false);
    if (lacks_input()) {
        preparer_.take();
        prepared_.reset();
        stages_.clear();
        return false;
    }
    if (changed || resized) {
        try {
            const Graph graph = graph_of(request_, catalogue_);
            stages_ = names_of(graph, &Node::name);
            std::vector<Size> sizes;
            for (const Node& node : graph) sizes.push_back(node.size);
            if (std::exchange(sizes_, sizes) != sizes || changed) preparer_.submit(request_);
        } catch (const Error& error) {
            error_ = error.what();
        }
    }
    const auto outcome = preparer_.take();
    if (!outcome) return false;
    error_ = outcome->error;
    if (outcome->prepared) prepared_ = outcome->prepared;
    return outcome->prepared != nullptr;
}

void Session::fail(const std::string& error) {
    error_ = error;
    prepared_.reset();
}

}  // namespace cleave
