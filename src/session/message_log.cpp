#include "session/message_log.hpp"

namespace cleave {

Strings MessageLog::on(Topic topic) const {
    const auto found = by_topic_.find(topic);
    return found != by_topic_.end() ? found->second : Strings{};
}

Strings MessageLog::warnings() const {
    const Strings all = all_warnings();
    return all == dismissed_ ? Strings{} : all;
}

void MessageLog::dismiss_warnings() {
    by_topic_.erase(Topic::Window);
    dismissed_ = all_warnings();
}

Strings MessageLog::all_warnings() const {
    Strings all;
    for (const auto& [topic, messages] : by_topic_)
        if (topic != Topic::File) all.insert(all.end(), messages.begin(), messages.end());
    return all;
}

}  // namespace cleave
