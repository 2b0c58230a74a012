#pragma once

#include <map>
#include <optional>
#include <utility>
#include <variant>

namespace sharing_layer {

/// A record for each handle, kept for as long as the application holds a reference. The driver's own
/// counts will not do: they include its internal references. Handles never added are ignored.
template <typename Handle, typename Record = std::monostate>
class Ledger {
public:
    void add(Handle handle, Record record = {}) { entries_[handle] = {std::move(record), 1}; }

    void retain(Handle handle) {
        if (const auto entry = entries_.find(handle); entry != entries_.end()) ++entry->second.references;
    }

    /// Gives up the record with the last reference. Call it before the driver can reuse the address.
    std::optional<Record> release(Handle handle) {
        const auto entry = entries_.find(handle);
        if (entry == entries_.end() || --entry->second.references > 0) return std::nullopt;
        return std::move(entries_.extract(entry).mapped().record);
    }

    Record* find(Handle handle) {
        const auto entry = entries_.find(handle);
        return entry == entries_.end() ? nullptr : &entry->second.record;
    }

    template <typename Visit>
    void for_each(Visit visit) {
        for (auto& [handle, entry] : entries_) visit(entry.record);
    }

    std::size_t size() const { return entries_.size(); }

private:
    struct Entry {
        Record record;
        int references = 0;
    };

    std::map<Handle, Entry> entries_;
};

}  // namespace sharing_layer
