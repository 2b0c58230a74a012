#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cleave {

inline constexpr int tab_width = 4;

/// The bytes of a text from `begin` to just before `end`.
struct TextRange {
    std::size_t begin = 0, end = 0;

    std::size_t size() const { return end - begin; }
    bool empty() const { return begin == end; }
    bool operator==(const TextRange&) const = default;
};

/// Returns whether a byte can be part of a name. Letters outside ASCII can.
bool is_word_byte(char byte);

/// A TextBuffer holds a file's bytes exactly as they are, and finds lines and characters in them. So line
/// endings, a byte order mark and bytes that are not UTF-8 all survive editing. Lines and columns count from
/// 0, and every offset that it returns lies between two characters.
class TextBuffer {
public:
    TextBuffer() = default;
    explicit TextBuffer(std::string text);

    const std::string& text() const { return text_; }
    std::string_view view(TextRange range) const {
        return std::string_view(text_).substr(range.begin, range.size());
    }
    void replace(TextRange range, std::string_view text);

    int line_count() const { return static_cast<int>(line_starts_.size()); }
    int line_of(std::size_t offset) const;
    /// Returns a line without its ending. A number outside the text means the nearest line.
    TextRange line(int number) const;
    /// Returns the spaces and tabs that a line starts with.
    TextRange indentation(int number) const;
    /// Returns the ending that most lines have.
    std::string_view line_ending() const { return has_carriage_returns_ ? "\r\n" : "\n"; }
    /// Returns the text with this buffer's line endings.
    std::string with_own_endings(std::string_view text) const;

    // These step over one character, or one line ending.
    std::size_t after(std::size_t offset) const;
    std::size_t before(std::size_t offset) const;
    // These step over any spaces, and then over a word or a run of signs.
    std::size_t after_word(std::size_t offset) const;
    std::size_t before_word(std::size_t offset) const;
    /// Returns the word that touches the offset, which is empty if there is none.
    TextRange word_at(std::size_t offset) const;

    /// A column is one character wide, and a tab reaches the next multiple of `tab_width`.
    int column_of(std::size_t offset) const;
    std::size_t offset_at(int line_number, int column) const;
    /// Returns the column that follows the character at `offset`, if that character is in `column`.
    int next_column(std::size_t offset, int column) const {
        return text_[offset] == '\t' ? column + tab_width - column % tab_width : column + 1;
    }

private:
    void find_lines();

    std::string text_;
    std::vector<std::size_t> line_starts_{0};
    bool has_carriage_returns_ = false;
};

/// Returns the part of `before` and the part of `after` in which the two differ. Both are whole characters.
std::pair<TextRange, TextRange> changed_ranges(std::string_view before, std::string_view after);

/// A LineMap says where the lines of one version of a text are in a later version. Lines count from 1 here,
/// as they do in a compiler's messages.
class LineMap {
public:
    LineMap(std::string_view before, std::string_view after);

    /// Returns the line's new number, or nothing if it is among those that have changed.
    std::optional<int> operator()(int line) const;

private:
    int first_changed_ = 1, last_changed_ = 0, shift_ = 0;
};

}  // namespace cleave
