#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "core/strings.hpp"

namespace cleave {

/// Everything that a session has to tell its user: at most one error, and warnings and notes by topic.
class MessageLog {
public:
    /// Warnings are listed in this order.
    enum class Topic {
        Window,          ///< a warning about the window or its device; dismissing deletes it
        ExtremeSetting,  ///< a warning that the code crashes at one end of a parameter's range
        Simulation,      ///< a warning that a state has blown up
        Build,           ///< warnings about the code that is running
        Result,          ///< notes on the picture that it gave
        Document,        ///< warnings from the last reload
        File,            ///< notes from the readers and writers of files
    };

    /// Replaces the error, or clears it.
    void set_error(std::optional<Error> error) { error_ = std::move(error); }
    const std::optional<Error>& error() const { return error_; }

    /// Replaces all the messages on a topic.
    void set(Topic topic, Strings messages) { by_topic_[topic] = std::move(messages); }
    void add(Topic topic, std::string message) { by_topic_[topic].push_back(std::move(message)); }
    Strings on(Topic topic) const;

    /// Returns the messages on every topic except File. After `dismiss_warnings`, returns none until they
    /// change.
    Strings warnings() const;
    void dismiss_warnings();

private:
    Strings all_warnings() const;

    std::optional<Error> error_;
    std::map<Topic, Strings> by_topic_;
    Strings dismissed_;
};

}  // namespace cleave
