// Declares the reference counting with which the layer tracks OpenCL handles.

#pragma once

#include <map>
#include <optional>
#include <utility>
#include <variant>

namespace sharing_layer {

/// A Ledger keeps a record for each handle for as long as the application holds a reference to it. The
/// driver's own reference counts cannot be used, because they include its internal references. Handles that
/// were never added are ignored.
template <typename Handle, typename Record = std::monostate>
class Ledger {
public:
    void add(Handle handle, Record record = {}) { entries_[handle] = {std::move(record), 1}; }

    void retain(Handle handle) {
        if (const auto entry = entries_.find(handle); entry != entries_.end()) ++entry->second.references;
    }

    /// Drops one reference. If it was the last, the record is removed and returned. Call this before the
    /// driver can reuse the handle's address.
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
