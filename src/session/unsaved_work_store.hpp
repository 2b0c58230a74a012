#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platform/descriptor.hpp"
#include "session/session.hpp"

namespace cleave {

/// Writes a session's unsaved chains and code to disk as they change, and finds those that earlier runs of
/// the program left behind. If the folder cannot be used, recovery is unavailable, but nothing throws.
class UnsavedWorkStore {
public:
    /// An unsaved chain from an earlier run, which the user may restore.
    struct Offer {
        UnsavedWork work;
        Strings inputs;
        std::filesystem::path record;
        std::filesystem::file_time_type time;
        std::string restore_error;  ///< why it could not be restored

        /// Returns text such as "blur.toml, 5 minutes ago, in /home/ada".
        std::string label() const;
    };

    explicit UnsavedWorkStore(const std::filesystem::path& folder);

    /// Returns the default folder, which is under $XDG_STATE_HOME.
    static std::filesystem::path default_folder();

    /// Returns an offer for each chain that was left by a run that has ended, the latest first.
    const std::vector<Offer>& offers() const { return offers_; }

    /// Restores the offer with index `only`, or all of them. An offer that fails stays in the list. If the
    /// open chain is among those restored, it stays open, and otherwise the latest one is opened.
    void restore(Session& session, std::optional<std::size_t> only);
    void discard(std::optional<std::size_t> only);

    /// Writes the unsaved chains if anything has changed, and otherwise returns quickly. Returns whether they
    /// are all safely on disk.
    bool keep(const std::vector<const Document*>& documents, const Strings& inputs);
    bool keep(const Session& session) {
        return keep(session.workspace().documents(), strings_of(session.workspace().inputs(), &Input::name));
    }

    /// Does the same, but waits for the disk only if no code is being edited, since that would delay typing.
    /// Call it again for as long as `is_behind` says so.
    void keep_while_editing(const Session& session);
    bool is_behind(const Session& session) const;

private:
    bool is_writing() const { return writing_.is_pending() && !writing_.is_ready(); }
    void start_writing(const std::vector<const Document*>& documents, const Strings& inputs);
    void write(const std::vector<UnsavedWork>& works, const Strings& inputs);

    std::filesystem::path own_record_;
    Descriptor lock_;  // held for as long as this run's record exists
    std::vector<Offer> offers_;
    Strings last_seen_;  // the documents' revisions, and the inputs
    std::string written_;
    bool is_kept_ = true;
    ThreadPool pool_;
    Task<void> writing_;  // while this runs, it owns `lock_`, `written_` and `is_kept_`
};

}  // namespace cleave
