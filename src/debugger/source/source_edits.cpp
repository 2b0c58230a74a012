#include "debugger/source/source_edits.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace cleave {

void SourceEdits::insert(std::size_t offset, std::string text) {
    insertions_.push_back({offset, Role::Alone, 0, std::ssize(insertions_), std::move(text)});
}

void SourceEdits::wrap(typed::Span span, const std::string& before, std::string after) {
    const auto size = static_cast<std::ptrdiff_t>(span.size()), age = std::ssize(insertions_);
    // The space keeps the text apart from a keyword, as in `return(a)`.
    insertions_.push_back({span.begin, Role::Opening, -size, age, ' ' + before});
    insertions_.push_back({span.end, Role::Closing, size, -age, std::move(after)});
}

std::string SourceEdits::applied_to(const std::string& source) const {
    std::vector<Insertion> sorted = insertions_;
    std::ranges::sort(sorted, {}, [](const Insertion& each) {
        return std::tuple(each.offset, each.role, each.size_rank, each.age_rank);
    });
    std::string result;
    std::size_t copied = 0;
    for (const Insertion& each : sorted) {
        result.append(source, copied, each.offset - copied).append(each.text);
        copied = each.offset;
    }
    return result.append(source, copied);
}

}  // namespace cleave
