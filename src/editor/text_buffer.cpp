#include "editor/text_buffer.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <utility>

namespace cleave {
namespace {

bool continues_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0) == 0x80;
}

enum class CharacterClass { Space, LineEnd, Word, Sign };

CharacterClass class_of(char byte) {
    return byte == ' ' || byte == '\t'    ? CharacterClass::Space
           : byte == '\n' || byte == '\r' ? CharacterClass::LineEnd
           : is_word_byte(byte)           ? CharacterClass::Word
                                          : CharacterClass::Sign;
}

int newlines_in(std::string_view text) {
    return static_cast<int>(std::ranges::count(text, '\n'));
}

}  // namespace

bool is_word_byte(char byte) {
    const auto code = static_cast<unsigned char>(byte);
    return code >= 0x80 || byte == '_' || std::isalnum(code) != 0;
}

TextBuffer::TextBuffer(std::string text) : text_(std::move(text)) {
    find_lines();
}

void TextBuffer::replace(TextRange range, std::string_view text) {
    text_.replace(range.begin, range.size(), text);
    find_lines();
}

void TextBuffer::find_lines() {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    line_starts_.assign(1, text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    std::size_t carriage_returns = 0;
    for (std::size_t end = text_.find('\n'); end != std::string::npos; end = text_.find('\n', end + 1)) {
        line_starts_.push_back(end + 1);
        if (end > 0 && text_[end - 1] == '\r') ++carriage_returns;
    }
    // A text that has been cut down to one line keeps the ending that it had.
    if (line_starts_.size() > 1) has_carriage_returns_ = 2 * carriage_returns >= line_starts_.size();
}

int TextBuffer::line_of(std::size_t offset) const {
    return std::max(
        0, static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin()) - 1);
}

TextRange TextBuffer::line(int number) const {
    number = std::clamp(number, 0, line_count() - 1);
    if (number + 1 == line_count()) return {line_starts_[number], text_.size()};
    const TextRange range{line_starts_[number], line_starts_[number + 1] - 1};
    return {range.begin, view(range).ends_with('\r') ? range.end - 1 : range.end};
}

TextRange TextBuffer::indentation(int number) const {
    const TextRange range = line(number);
    return {range.begin, range.begin + std::min(view(range).find_first_not_of(" \t"), range.size())};
}

std::string TextBuffer::with_own_endings(std::string_view text) const {
    std::string converted;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i, 2) == "\r\n") continue;
        converted += text[i] == '\n' || text[i] == '\r' ? line_ending() : text.substr(i, 1);
    }
    return converted;
}

std::size_t TextBuffer::after(std::size_t offset) const {
    if (offset >= text_.size()) return text_.size();
    if (text_.compare(offset, 2, "\r\n") == 0) return offset + 2;
    const std::size_t length = std::countl_one(static_cast<unsigned char>(text_[offset]));
    const bool is_whole = length >= 2 && length <= 4 && offset + length <= text_.size() &&
                          std::ranges::all_of(view({offset + 1, offset + length}), continues_character);
    return offset + (is_whole ? length : 1);
}

std::size_t TextBuffer::before(std::size_t offset) const {
    if (offset <= line_starts_[0]) return line_starts_[0];
    for (std::size_t length = std::min<std::size_t>(4, offset); length > 1; --length)
        if (after(offset - length) == offset) return offset - length;
    return offset - 1;
}

std::size_t TextBuffer::after_word(std::size_t offset) const {
    while (offset < text_.size() && class_of(text_[offset]) == CharacterClass::Space) ++offset;
    const CharacterClass kind = class_of(text_[offset]);
    do offset = after(offset);
    while (offset < text_.size() && kind != CharacterClass::LineEnd && class_of(text_[offset]) == kind);
    return offset;
}

std::size_t TextBuffer::before_word(std::size_t offset) const {
    const std::size_t start = line(line_of(offset)).begin;
    if (offset <= start) return before(offset);
    while (offset > start + 1 && class_of(text_[offset - 1]) == CharacterClass::Space) --offset;
    const CharacterClass kind = class_of(text_[offset - 1]);
    while (offset > start && class_of(text_[offset - 1]) == kind) --offset;
    return offset;
}

TextRange TextBuffer::word_at(std::size_t offset) const {
    TextRange word{offset, offset};
    while (word.begin > line_starts_[0] && is_word_byte(text_[word.begin - 1])) --word.begin;
    while (word.end < text_.size() && is_word_byte(text_[word.end])) ++word.end;
    return word;
}

int TextBuffer::column_of(std::size_t offset) const {
    int column = 0;
    for (std::size_t at = line(line_of(offset)).begin; at < std::min(offset, text_.size()); at = after(at))
        column = next_column(at, column);
    return column;
}

std::size_t TextBuffer::offset_at(int line_number, int column) const {
    const TextRange range = line(line_number);
    std::size_t at = range.begin;
    for (int reached = 0; at < range.end && reached < column; at = after(at))
        reached = next_column(at, reached);
    return at;
}

std::pair<TextRange, TextRange> changed_ranges(std::string_view before, std::string_view after) {
    const auto splits_character = [](std::string_view text, std::size_t at) {
        return at > 0 && at < text.size() &&
               (continues_character(text[at]) || text.substr(at - 1, 2) == "\r\n");
    };
    std::size_t start = std::ranges::mismatch(before, after).in1 - before.begin();
    while (splits_character(before, start) || splits_character(after, start)) --start;
    std::size_t tail = std::mismatch(before.rbegin(), before.rend() - static_cast<std::ptrdiff_t>(start),
                                     after.rbegin(), after.rend() - static_cast<std::ptrdiff_t>(start))
                           .first -
                       before.rbegin();
    while (splits_character(before, before.size() - tail) || splits_character(after, after.size() - tail))
        --tail;
    return {{start, before.size() - tail}, {start, after.size() - tail}};
}

LineMap::LineMap(std::string_view before, std::string_view after) {
    if (before == after) return;
    const auto [removed, added] = changed_ranges(before, after);
    const auto starts_line = [](std::string_view text, std::size_t at) {
        return at == 0 || text[at - 1] == '\n';
    };
    const bool spares_last = starts_line(before, removed.end) && starts_line(after, added.end);
    first_changed_ = 1 + newlines_in(before.substr(0, removed.begin));
    last_changed_ = newlines_in(before.substr(0, removed.end)) + (spares_last ? 0 : 1);
    shift_ = newlines_in(after) - newlines_in(before);
}

std::optional<int> LineMap::operator()(int line) const {
    if (line < first_changed_) return line;
    return line > last_changed_ ? std::optional(line + shift_) : std::nullopt;
}

}  // namespace cleave
