#include "language/parser/parser.hpp"

#include <chrono>

#include "core/error.hpp"
#include "language/includes.hpp"
#include "platform/messages.hpp"

namespace cleave {
namespace {

constexpr std::chrono::seconds max_parse_time{8};
constexpr std::size_t max_parse_mib = 768;

/// Every save of a file adds a module, so the cache is cleared when it has this many.
constexpr std::size_t max_modules = 128;

}  // namespace

std::shared_ptr<const typed::Module> Parser::parse(const ParseRequest& request) {
    const auto key = key_of<Key>(request);
    {
        const std::scoped_lock lock(mutex_);
        if (const auto known = modules_.find(key); known != modules_.end()) return known->second;
    }
    const bool is_trusted = !server_ || request.path.starts_with(built_in_prefix);
    const auto module = std::make_shared<const typed::Module>(
        is_trusted ? parse_with_clang(request, preludes_) : parse_in_child(request));
    const std::scoped_lock lock(mutex_);
    if (modules_.size() == max_modules) modules_.clear();
    return modules_[key] = module;
}

std::unique_ptr<Process> Parser::take_child() {
    for (const std::scoped_lock lock(mutex_); !idle_children_.empty();) {
        auto child = std::move(idle_children_.back());
        idle_children_.pop_back();
        // An idle child has nothing to say, so one whose channel is readable has ended.
        if (!child->channel().is_readable({})) return child;
    }
    return std::make_unique<Process>(*server_, ProcessOptions{.is_helper = true});
}

typed::Module Parser::parse_in_child(const ParseRequest& request) {
    auto child = take_child();
    send_message(child->channel(), request);
    if (typed::Module module;
        child->channel().is_readable(max_parse_time) && receive_message(child->channel(), module)) {
        const std::scoped_lock lock(mutex_);
        idle_children_.push_back(std::move(child));
        return module;
    }
    throw CodeError(
        SourceLocation{request.path, 1},
        "this file is too much to parse in {} s and {} MiB; look for macros that expand without end, or "
        "for code that is nested or chained thousands deep",
        max_parse_time.count(), max_parse_mib);
}

void Parser::serve(const ProcessChannel& parent) const {
    limit_memory_growth(max_parse_mib << 20);
    for (ParseRequest request; receive_message(parent, request);)
        send_message(parent, parse_with_clang(request, preludes_));
}

}  // namespace cleave
