#include "lessons/markdown.hpp"

#include <fmt/format.h>
#include <md4c.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "lessons/maths.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_markdown_depth = 32, max_table_columns = 16, max_table_rows = 256,
                      max_pictures = 64;

/// With some lists and links, md4c's time grows as the square of the length.
constexpr std::size_t max_markdown_kib = 64;

/// Returns the text for an HTML entity, which md4c does not decode. An unknown entity stays as it was
/// written.
std::string_view decoded(std::string_view entity) {
    if (entity == "&amp;") return "&";
    if (entity == "&lt;") return "<";
    if (entity == "&gt;") return ">";
    if (entity == "&quot;") return "\"";
    if (entity == "&nbsp;") return "\xC2\xA0";
    return entity;
}

bool is_table_rule(std::string_view line) {
    return line.find_first_not_of("|-: \t\r\n") == line.npos && line.find('|') != line.npos &&
           line.find('-') != line.npos && !line.starts_with("    ") && !line.starts_with("- ");
}

/// GitHub accepts a table that has one hyphen in each cell of its rule, or that directly follows a paragraph.
/// md4c needs three hyphens and a blank line, so this function adds those.
std::string with_strict_tables(std::string_view markdown) {
    std::string strict;
    std::string_view fence;
    std::size_t last_line = 0;
    for (bool is_in_table = false; !markdown.empty();) {
        const std::string_view line =
                                   markdown.substr(0, std::min(markdown.find('\n'), markdown.size() - 1) + 1),
                               start = trimmed(line).substr(0, 3);
        markdown.remove_prefix(line.size());
        if (fence.empty() ? start == "```" || start == "~~~" : start == fence)
            fence = fence.empty() ? start : "";
        const bool begins_table = fence.empty() && !is_in_table && is_table_rule(line) &&
                                  strict.find('|', last_line) != std::string::npos;
        is_in_table = begins_table || (is_in_table && line.find('|') != line.npos);
        if (begins_table) strict.insert(last_line, "\n");
        last_line = strict.size();
        for (const char letter : line) strict.append(begins_table && letter == '-' ? 3 : 1, letter);
    }
    return strict;
}

MarkdownTable::Alignment alignment_of(const MD_BLOCK_TD_DETAIL& cell) {
    return cell.align == MD_ALIGN_RIGHT    ? MarkdownTable::Alignment::Right
           : cell.align == MD_ALIGN_CENTER ? MarkdownTable::Alignment::Centre
                                           : MarkdownTable::Alignment::Left;
}

/// Builds MarkdownBlocks from md4c's callbacks.
class MarkdownCollector {
public:
    void enter(MD_BLOCKTYPE type, const void* detail) {
        if (is_in_table_) return enter_in_table(type, detail);
        is_open_ = false;
        if (type == MD_BLOCK_UL) lists_.emplace_back();
        if (type == MD_BLOCK_OL) lists_.emplace_back(static_cast<const MD_BLOCK_OL_DETAIL*>(detail)->start);
        if (type == MD_BLOCK_LI) marker_ = lists_.back() ? fmt::format("{}.", (*lists_.back())++) : "•";
        if (type == MD_BLOCK_QUOTE) ++quotes_;
        if (type == MD_BLOCK_H)
            open(MarkdownBlock::Kind::Heading).level =
                static_cast<int>(static_cast<const MD_BLOCK_H_DETAIL*>(detail)->level);
        if (type == MD_BLOCK_CODE) {
            const MD_ATTRIBUTE& language = static_cast<const MD_BLOCK_CODE_DETAIL*>(detail)->lang;
            const std::string name = lower_case({language.text, language.size});
            open(name == "model"  ? MarkdownBlock::Kind::Model
                 : name == "warp" ? MarkdownBlock::Kind::Warp
                                  : MarkdownBlock::Kind::Code);
        }
        if (type == MD_BLOCK_TABLE) {
            open(MarkdownBlock::Kind::Table);
            is_in_table_ = true;
        }
        if (lists_.size() + quotes_ > max_markdown_depth)
            throw Error("a lesson's lists and quotes may be nested at most {} deep", max_markdown_depth);
    }

    void leave(MD_BLOCKTYPE type) {
        is_open_ = false;
        if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) lists_.pop_back();
        if (type == MD_BLOCK_QUOTE) --quotes_;
        if (type == MD_BLOCK_TABLE) is_in_table_ = false;
    }

    void enter(MD_SPANTYPE type, const void* detail) {
        if (type == MD_SPAN_STRONG || type == MD_SPAN_EM) ++emphases_;
        // A picture in a heading, a table or another picture's text shows only its own text.
        if (type != MD_SPAN_IMG || open_pictures_++ > 0 || is_in_table_ ||
            is_in(MarkdownBlock::Kind::Heading))
            return;
        if (++pictures_ > max_pictures) throw Error("a lesson may have at most {} pictures", max_pictures);
        const MD_ATTRIBUTE& source = static_cast<const MD_SPAN_IMG_DETAIL*>(detail)->src;
        open(MarkdownBlock::Kind::Picture).source = std::string_view(source.text, source.size);
    }

    void leave(MD_SPANTYPE type) {
        if (type == MD_SPAN_STRONG || type == MD_SPAN_EM) --emphases_;
        if (type == MD_SPAN_IMG && --open_pictures_ == 0 && is_in(MarkdownBlock::Kind::Picture))
            is_open_ = false;
        if (type != MD_SPAN_LATEXMATH && type != MD_SPAN_LATEXMATH_DISPLAY) return;
        const std::string tex = std::exchange(formula_, {});
        // In "$5 or $6" the dollars are money, and the space before the second one shows that.
        if (type == MD_SPAN_LATEXMATH && tex.ends_with(' ') && !tex.starts_with(' '))
            return add({'$' + tex + '$', style()});
        for (const TextRun& run : typeset_maths(tex)) add({run.text, style(), run.script});
    }

    void add(MD_TEXTTYPE type, std::string_view text) {
        if (type == MD_TEXT_ENTITY) text = decoded(text);
        if (type == MD_TEXT_SOFTBR || type == MD_TEXT_BR) text = " ";
        if (type == MD_TEXT_LATEXMATH)
            formula_ += text;
        else
            add({std::string(text), type == MD_TEXT_CODE ? TextRun::Style::Code : style()});
    }

    std::vector<MarkdownBlock> blocks;
    std::optional<Error> error;

private:
    MarkdownBlock& open(MarkdownBlock::Kind kind) {
        is_open_ = true;
        return blocks.emplace_back(
            MarkdownBlock{kind, static_cast<int>(lists_.size()), std::exchange(marker_, {})});
    }

    bool is_in(MarkdownBlock::Kind kind) const { return is_open_ && blocks.back().kind == kind; }
    TextRun::Style style() const { return emphases_ > 0 ? TextRun::Style::Bold : TextRun::Style::Plain; }

    void enter_in_table(MD_BLOCKTYPE type, const void* detail) {
        MarkdownTable& table = blocks.back().table;
        if (type == MD_BLOCK_TR) table.rows.emplace_back();
        if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) table.rows.back().emplace_back();
        if (type == MD_BLOCK_TH)
            table.columns.push_back(alignment_of(*static_cast<const MD_BLOCK_TD_DETAIL*>(detail)));
        if (table.columns.size() > max_table_columns || table.rows.size() > max_table_rows)
            throw Error("a lesson's table may have at most {} columns and {} rows", max_table_columns,
                        max_table_rows);
    }

    void add(TextRun run) {
        if (is_in_table_) return append_run(blocks.back().table.rows.back().back(), run);
        // The items of a tight list have no paragraphs, and neither has the text that follows a picture.
        if (!is_open_) {
            run.text.erase(0, run.text.find_first_not_of(' '));
            if (run.text.empty()) return;
            open(quotes_ > 0 ? MarkdownBlock::Kind::Quote : MarkdownBlock::Kind::Paragraph);
        }
        append_run(blocks.back().words, run);
    }

    std::vector<std::optional<unsigned>> lists_;  // the next number of each open list; unset for bullets
    std::string marker_, formula_;
    std::size_t pictures_ = 0;
    int quotes_ = 0, emphases_ = 0, open_pictures_ = 0;
    bool is_open_ = false, is_in_table_ = false;
};

/// Takes one step for a callback of md4c. That is a C library, so an Error must not pass through it.
template <typename Step>
int collect(void* data, Step step) {
    auto& collector = *static_cast<MarkdownCollector*>(data);
    try {
        if (!collector.error) step(collector);
    } catch (const Error& error) {
        collector.error = error;
    }
    return collector.error ? -1 : 0;
}

}  // namespace

std::vector<MarkdownBlock> parse_markdown(std::string_view markdown) {
    if (markdown.size() > max_markdown_kib << 10)
        throw Error("a lesson's text may have at most {} KiB", max_markdown_kib);
    if (markdown.starts_with("\xEF\xBB\xBF")) markdown.remove_prefix(3);
    MD_PARSER parser{.flags = MD_FLAG_NOHTML | MD_FLAG_PERMISSIVEATXHEADERS | MD_FLAG_TABLES |
                              MD_FLAG_LATEXMATHSPANS};
    const auto enter = [](auto type, void* detail, void* data) -> int {
        return collect(data, [&](MarkdownCollector& collector) { collector.enter(type, detail); });
    };
    const auto leave = [](auto type, void*, void* data) -> int {
        return collect(data, [&](MarkdownCollector& collector) { collector.leave(type); });
    };
    parser.enter_block = enter;
    parser.leave_block = leave;
    parser.enter_span = enter;
    parser.leave_span = leave;
    parser.text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* data) {
        return collect(data, [&](MarkdownCollector& collector) { collector.add(type, {text, size}); });
    };
    MarkdownCollector collected;
    const std::string strict = with_strict_tables(markdown);
    md_parse(strict.data(), static_cast<MD_SIZE>(strict.size()), &parser, &collected);
    if (collected.error) throw Error(*collected.error);
    return std::move(collected.blocks);
}

}  // namespace cleave
