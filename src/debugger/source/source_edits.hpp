#pragma once

#include <string>
#include <vector>

#include "language/typed/module.hpp"

namespace cleave {

/// Collects text to put into a source. All offsets are those of the unchanged source.
class SourceEdits {
public:
    void insert(std::size_t offset, std::string text);
    /// Spans must nest. Of two equal spans, the one that is given first is the outer.
    void wrap(typed::Span span, const std::string& before, std::string after);

    std::string applied_to(const std::string& source) const;

private:
    /// The order of texts that go to the same offset.
    enum class Role { Closing, Alone, Opening };
    struct Insertion {
        std::size_t offset = 0;
        Role role = Role::Alone;
        std::ptrdiff_t size_rank = 0, age_rank = 0;
        std::string text;
    };

    std::vector<Insertion> insertions_;
};

}  // namespace cleave
