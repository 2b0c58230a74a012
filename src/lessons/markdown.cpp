#include "lessons/markdown.hpp"

#include <fmt/format.h>
#include <md4c.h>

#include <optional>
#include <utility>

#include "core/error.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_markdown_depth = 32;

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

/// Builds MarkdownBlocks from md4c's callbacks.
class MarkdownCollector {
public:
    void enter(MD_BLOCKTYPE type, const void* detail) {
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
            open(lower_case({language.text, language.size}) == "model" ? MarkdownBlock::Kind::Model
                                                                       : MarkdownBlock::Kind::Code);
        }
    }

    void leave(MD_BLOCKTYPE type) {
        is_open_ = false;
        if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) lists_.pop_back();
        if (type == MD_BLOCK_QUOTE) --quotes_;
    }

    void count(MD_SPANTYPE type, int change) {
        if (type == MD_SPAN_STRONG || type == MD_SPAN_EM) emphases_ += change;
    }

    void add(MD_TEXTTYPE type, std::string_view text) {
        // The items of a tight list have no paragraphs.
        if (!is_open_) open(quotes_ > 0 ? MarkdownBlock::Kind::Quote : MarkdownBlock::Kind::Paragraph);
        const MarkdownBlock::Style style = type == MD_TEXT_CODE ? MarkdownBlock::Style::Code
                                           : emphases_ > 0      ? MarkdownBlock::Style::Bold
                                                                : MarkdownBlock::Style::Plain;
        auto& words = blocks.back().words;
        if (words.empty() || words.back().style != style) words.push_back({"", style});
        if (type == MD_TEXT_ENTITY) text = decoded(text);
        words.back().text += type == MD_TEXT_SOFTBR || type == MD_TEXT_BR ? " " : text;
    }

    bool is_too_deep() const { return lists_.size() + quotes_ > max_markdown_depth; }

    std::vector<MarkdownBlock> blocks;

private:
    MarkdownBlock& open(MarkdownBlock::Kind kind) {
        is_open_ = true;
        return blocks.emplace_back(
            MarkdownBlock{kind, static_cast<int>(lists_.size()), std::exchange(marker_, {})});
    }

    std::vector<std::optional<unsigned>> lists_;  // the next number of each open list; unset for bullets
    std::string marker_;
    int quotes_ = 0, emphases_ = 0;
    bool is_open_ = false;
};

MarkdownCollector& collector(void* data) {
    return *static_cast<MarkdownCollector*>(data);
}

}  // namespace

std::string MarkdownBlock::text() const {
    std::string all;
    for (const Words& run : words) all += run.text;
    return all;
}

std::vector<MarkdownBlock> parse_markdown(std::string_view markdown) {
    if (markdown.size() > max_markdown_kib << 10)
        throw Error("a lesson's text may have at most {} KiB", max_markdown_kib);
    if (markdown.starts_with("\xEF\xBB\xBF")) markdown.remove_prefix(3);
    MD_PARSER parser{.flags = MD_FLAG_NOHTML | MD_FLAG_PERMISSIVEATXHEADERS};
    parser.enter_block = [](MD_BLOCKTYPE type, void* detail, void* data) {
        collector(data).enter(type, detail);
        return collector(data).is_too_deep() ? -1 : 0;
    };
    parser.leave_block = [](MD_BLOCKTYPE type, void*, void* data) { return collector(data).leave(type), 0; };
    parser.enter_span = [](MD_SPANTYPE type, void*, void* data) { return collector(data).count(type, 1), 0; };
    parser.leave_span = [](MD_SPANTYPE type, void*, void* data) {
        return collector(data).count(type, -1), 0;
    };
    parser.text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* data) {
        return collector(data).add(type, {text, size}), 0;
    };
    MarkdownCollector collected;
    md_parse(markdown.data(), static_cast<MD_SIZE>(markdown.size()), &parser, &collected);
    if (collected.is_too_deep())
        throw Error("a lesson's lists and quotes may be nested at most {} deep", max_markdown_depth);
    return std::move(collected.blocks);
}

}  // namespace cleave
