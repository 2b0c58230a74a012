#pragma once

#include <filesystem>

#include "platform/descriptor.hpp"
#include "session/session.hpp"

namespace cleave {

/// Keeps a session's unsaved chains on disk as they change, and finds all that other runs have left.
/// Trouble with its folder costs only this service, and is never an error.
class UnsavedWorkStore {
public:
    struct Offer {
        UnsavedWork work;
        Strings inputs;
        std::filesystem::path record;
        std::filesystem::file_time_type time;
        std::string trouble;  ///< why it could not be restored

        /// As "blur.toml, 5 minutes ago, in /home/ada".
        std::string label() const;
    };

    explicit UnsavedWorkStore(const std::filesystem::path& folder);

    /// Under $XDG_STATE_HOME.
    static std::filesystem::path usual_folder();

    /// A chain each, the latest first, from runs that have ended.
    const std::vector<Offer>& offers() const { return offers_; }

    /// That offer, or else all. One that fails stays on offer. The chain that was open stays so if it is
    /// among them, and otherwise the latest is opened.
    void restore(Session& session, std::optional<std::size_t> only);
    void discard(std::optional<std::size_t> only);

    /// Writes only if something has changed, and is quick otherwise. Returns whether all is on the disk.
    bool keep(const std::vector<const Document*>& documents, const Strings& inputs);
    bool keep(const Session& session) {
        return keep(session.workspace().documents(), names_of(session.workspace().inputs(), &Input::name));
    }

private:
    void write(const std::vector<const Document*>& documents, const Strings& inputs);

    std::filesystem::path own_record_;
    Descriptor lock_;  // for as long as there is such a record
    std::vector<Offer> offers_;
    Strings last_seen_;  // the documents' revisions, and the inputs
    std::string written_;
    bool is_kept_ = true;
};

}  // namespace cleave
