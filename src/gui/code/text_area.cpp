#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "gui/code/open_tab.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// Draws the visible part of a text on a grid of characters, in the current ImGui window.
class TextArea {
public:
    explicit TextArea(const OpenTab& open)
        : open_(open),
          buffer_(open.buffer()),
          scroll_(open.state.scrolls[&open.editor]),
          problems_(open.problems()),
          traced_(open.traced_lines()),
          counted_(counted_lines(open)),
          cell_{std::round(text_width("0000000000") / 10), ImGui::GetTextLineHeight() + px(2)},
          low_(ImGui::GetWindowPos()),
          high_{low_.x + ImGui::GetWindowWidth() - px(10) - margin(), low_.y + ImGui::GetWindowHeight()},
          left_(low_.x + px(20) +
                cell_.x * static_cast<float>(
                              std::max<std::size_t>(2, std::to_string(buffer_.line_count()).size()))) {}

    void draw() {
        scroll();
        const int first = static_cast<int>(scroll_.lines),
                  end = std::min(buffer_.line_count(), first + static_cast<int>(rows()) + 2);
        for (int line = first; line < end; ++line) {
            draw_gutter(line);
            if (const LineCounts* counts = counts_of(line))
                count_meters(open_, *counts, {high_.x, y_of(line)},
                             {high_.x + margin(), y_of(line) + cell_.y});
        }
        ImGui::PushClipRect({left_ - px(2), low_.y}, high_, true);
        // The first item under the mouse takes it, so the values are declared before the text behind them.
        ImDrawListSplitter layers;
        layers.Split(canvas_, 2);
        layers.SetCurrentChannel(canvas_, 1);
        for (int line = first; line < end; ++line) draw_notes(line);
        layers.SetCurrentChannel(canvas_, 0);
        follow_mouse();
        draw_highlights({buffer_.line(first).begin, buffer_.line(end - 1).end});
        for (int line = first; line < end; ++line) draw_line(line);
        for (const Problem& problem : problems_) underline(problem);
        if (const ImVec2 at = place_of(open_.editor.caret()); open_.has_caret())
            canvas_->AddRectFilled({at.x - px(1), at.y}, {at.x + px(1), at.y + cell_.y}, colour::text);
        layers.Merge(canvas_);
        ImGui::PopClipRect();
        scroll_bar();
        if (open_.state.completion)
            completion_list(open_, place_of(open_.state.completion->word_start), cell_.y);
    }

private:
    /// Returns the width of the right margin, which has the model's counts.
    static float margin() { return px(20); }
    const LineCounts* counts_of(int line) const {
        return counted_ != nullptr && counted_->contains(line + 1) ? &counted_->at(line + 1) : nullptr;
    }
    float rows() const { return (high_.y - low_.y) / cell_.y; }
    float columns() const { return (high_.x - left_) / cell_.x; }
    float most_scroll() const {
        return std::max(0.0f, static_cast<float>(buffer_.line_count()) + 1 - rows());
    }
    float x_of(int column) const {
        return left_ + std::round((static_cast<float>(column) - scroll_.columns) * cell_.x);
    }
    float y_of(int line) const {
        return low_.y + px(2) + std::round((static_cast<float>(line) - scroll_.lines) * cell_.y);
    }
    ImVec2 place_of(std::size_t offset) const {
        return {x_of(buffer_.column_of(offset)), y_of(buffer_.line_of(offset))};
    }

    void scroll() {
        const ImGuiIO& io = ImGui::GetIO();
        open_.state.page_lines = std::max(1, static_cast<int>(rows()) - 1);
        if (ImGui::IsWindowHovered()) {
            scroll_.lines -= io.KeyShift ? 0 : 3 * io.MouseWheel;
            scroll_.columns -= 6 * (io.KeyShift ? io.MouseWheel + io.MouseWheelH : io.MouseWheelH);
        }
        if (std::exchange(open_.state.follows_caret, false)) {
            const auto bring_into_view = [](float& start, int place, float length, float margin) {
                margin = std::min(margin, std::floor(length / 3));
                start = std::max(std::min(start, static_cast<float>(place) - margin),
                                 std::ceil(static_cast<float>(place) + 1 + margin - length));
            };
            const int column = buffer_.column_of(open_.editor.caret());
            if (static_cast<float>(column) + 4 < columns()) scroll_.columns = 0;
            bring_into_view(scroll_.lines, open_.caret_line(), rows(), 2);
            bring_into_view(scroll_.columns, column, columns(), 3);
        }
        scroll_.lines = std::clamp(scroll_.lines, 0.0f, most_scroll());
        std::size_t widest = 0;
        for (int row = 0; static_cast<float>(row) <= rows(); ++row) {
            const std::string_view line = buffer_.view(buffer_.line(static_cast<int>(scroll_.lines) + row));
            widest = std::max(widest, line.size() + (tab_width - 1) * static_cast<std::size_t>(
                                                                          std::ranges::count(line, '\t')));
        }
        scroll_.columns =
            std::clamp(scroll_.columns, 0.0f, std::max(0.0f, static_cast<float>(widest) + 5 - columns()));
    }

    void follow_mouse() {
        ImGui::SetCursorScreenPos({left_ - px(2), low_.y});
        ImGui::InvisibleButton("text", {std::max(1.0f, high_.x - left_), high_.y - low_.y});
        const ImVec2 mouse = ImGui::GetMousePos();
        const int line = static_cast<int>(std::floor((mouse.y - y_of(0)) / cell_.y));
        const std::size_t offset =
            line >= buffer_.line_count()
                ? buffer_.text().size()
                : buffer_.offset_at(line, static_cast<int>(std::lround((mouse.x - x_of(0)) / cell_.x)));
        if (ImGui::IsItemHovered()) {
            ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
            for (const Problem& problem : problems_)
                if (problem.range && problem.range->begin <= offset && offset <= problem.range->end)
                    tooltip(problem.diagnostic.message);
        }
        TextEditor& editor = open_.editor;
        if (ImGui::IsItemActivated()) {
            const int clicks = ImGui::GetMouseClickedCount(ImGuiMouseButton_Left);
            const TextRange whole = buffer_.line(line);
            editor.move_to(offset, ImGui::GetIO().KeyShift);
            if (clicks > 1)
                editor.select(clicks == 2 ? buffer_.word_at(offset)
                                          : TextRange{whole.begin, buffer_.after(whole.end)});
            open_.state.is_selecting = clicks == 1;
            open_.state.completion.reset();
            open_.state.note.clear();
            focus_code(open_.layout);
        } else if (ImGui::IsItemActive() && open_.state.is_selecting &&
                   ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(2))) {
            editor.move_to(offset, true);
            open_.state.follows_caret = !ImGui::IsMouseHoveringRect({left_, low_.y}, high_);
        }
    }

    /// Draws a line's number, a dot if it has a problem, and a bar for its share of the pixel's work.
    void draw_gutter(int line) const {
        const float y = y_of(line);
        const auto work_of = [](const auto& entry) {
            return static_cast<float>(entry.second->operations + entry.second->reads);
        };
        const auto traced = traced_.find(line);
        if (traced != traced_.end() && work_of(*traced) > 0) {
            const float share = work_of(*traced) / work_of(*std::ranges::max_element(traced_, {}, work_of));
            canvas_->AddRectFilled(
                {low_.x, y + px(1)},
                {low_.x + std::max(px(2), share * (left_ - low_.x - px(6))), y + cell_.y - px(1)},
                with_alpha(colour::accent, 0.35f));
        }
        if (traced != traced_.end() && ImGui::IsWindowHovered() &&
            ImGui::IsMouseHoveringRect({low_.x, y}, {left_, y + cell_.y}))
            show_tooltip(cost_of(*traced->second));
        const std::string number = std::to_string(line + 1);
        draw_text({left_ - px(10) - text_width(number), y + px(1)}, number,
                  line == open_.caret_line() ? colour::text : syntax_colour(SyntaxSpan::Kind::Comment));
        const auto problem = std::ranges::find_if(problems_, [&](const Problem& each) {
            return each.range && buffer_.line_of(each.range->begin) == line;
        });
        if (problem != problems_.end())
            canvas_->AddCircleFilled({low_.x + px(5), y + cell_.y / 2}, px(3),
                                     problem->is_error() ? colour::error : colour::warning);
    }

    /// Draws what follows a line: its values, and any of its counts that are poor.
    void draw_notes(int line) const {
        const ImVec2 line_end = place_of(buffer_.line(line).end);
        const LineCounts* counts = counts_of(line);
        const float right = counts != nullptr ? poor_counts_beside(*counts, line_end, high_.x) : high_.x;
        if (const auto traced = traced_.find(line); traced != traced_.end())
            values_beside(open_, *traced->second, {line_end.x + 2 * cell_.x, line_end.y}, left_, right);
    }

    /// Fills the part of a range that is among the visible lines.
    void fill(TextRange range, TextRange visible, ImU32 colour) const {
        range = {std::max(range.begin, visible.begin), std::min(range.end, buffer_.after(visible.end))};
        for (int line = buffer_.line_of(range.begin);
             range.begin < range.end && line <= buffer_.line_of(range.end - 1); ++line) {
            const TextRange whole = buffer_.line(line);
            const ImVec2 from = place_of(std::max(range.begin, whole.begin)),
                         to = place_of(std::min(range.end, whole.end));
            canvas_->AddRectFilled(from, {to.x + (range.end > whole.end ? cell_.x : 0), from.y + cell_.y},
                                   colour);
        }
    }

    void draw_highlights(TextRange visible) const {
        constexpr int most_matches = 500;
        const TextEditor& editor = open_.editor;
        if (const float y = y_of(open_.caret_line()); editor.selection().empty())
            canvas_->AddRectFilled({low_.x, y}, {high_.x, y + cell_.y}, colour::panel);
        const std::vector<TextRange>& matches = open_.matches();
        auto match = std::ranges::upper_bound(matches, visible.begin, {}, &TextRange::end);
        for (int i = 0; i < most_matches && match != matches.end() && match->begin < visible.end;
             ++i, ++match)
            fill(*match, visible, with_alpha(colour::warning, 0.25f));
        fill(editor.selection(), visible,
             open_.layout.focus == Focus::Code ? colour::accent_faint : colour::hovered);
        if (const auto brackets = matching_brackets(editor.text(), open_.spans(), editor.caret());
            brackets && open_.has_caret())
            for (const std::size_t bracket : {brackets->first, brackets->second})
                fill({bracket, bracket + 1}, visible, colour::faint);
    }

    void draw_line(int number) const {
        const TextRange line = buffer_.line(number);
        const std::vector<SyntaxSpan>& spans = open_.spans();
        auto span = span_from(spans, line.begin);
        int column = 0;
        for (std::size_t at = line.begin; at < line.end && x_of(column) < high_.x;
             column = buffer_.next_column(at, column), at = buffer_.after(at)) {
            while (span != spans.end() && span->range.end <= at) ++span;
            const std::string_view character = buffer_.view({at, buffer_.after(at)});
            if (x_of(column + 1) < left_ || character == " " || character == "\t") continue;
            const bool is_printable = character.size() > 1 || (character[0] > ' ' && character[0] <= '~');
            draw_text({x_of(column), y_of(number) + px(1)}, is_printable ? character : "?",
                      !is_printable         ? colour::error
                      : span == spans.end() ? colour::text
                                            : syntax_colour(span->kind));
        }
    }

    void underline(const Problem& problem) const {
        if (!problem.range) return;
        const ImVec2 from = place_of(problem.range->begin);
        if (from.y + cell_.y < low_.y || from.y > high_.y) return;
        const float start = std::max(from.x, low_.x),
                    end = std::min(high_.x, std::max(from.x + cell_.x, place_of(problem.range->end).x)),
                    step = px(2);
        for (int i = 0; start + static_cast<float>(i) * step < end; ++i) {
            const ImVec2 dash{start + static_cast<float>(i) * step,
                              from.y + cell_.y - px(i % 2 == 0 ? 2 : 3)};
            canvas_->AddRectFilled(dash, {dash.x + step, dash.y + px(2)},
                                   problem.is_error() ? colour::error : colour::warning);
        }
    }

    /// Draws a scroll bar that also marks where the problems are.
    void scroll_bar() {
        if (most_scroll() == 0) return;
        const float height = high_.y - low_.y, x = high_.x + margin(),
                    thumb = std::max(px(24), height * rows() / (rows() + most_scroll()));
        ImGui::SetCursorScreenPos({x, low_.y});
        ImGui::InvisibleButton("scroll", {px(10), height});
        if (ImGui::IsItemActive() && height > thumb)
            scroll_.lines =
                most_scroll() *
                std::clamp((ImGui::GetMousePos().y - low_.y - thumb / 2) / (height - thumb), 0.0f, 1.0f);
        const float top = low_.y + (height - thumb) * scroll_.lines / most_scroll();
        canvas_->AddRectFilled({x + px(2), top}, {x + px(8), top + thumb},
                               ImGui::IsItemHovered() ? colour::faint : colour::hovered, px(3));
        for (const Problem& problem : problems_) {
            if (!problem.range) continue;
            const float y = low_.y + height * static_cast<float>(buffer_.line_of(problem.range->begin)) /
                                         (rows() + most_scroll());
            canvas_->AddRectFilled({x + px(2), y}, {x + px(8), y + px(3)},
                                   problem.is_error() ? colour::error : colour::warning);
        }
    }

    const OpenTab& open_;
    const TextBuffer& buffer_;
    CodeState::Scroll& scroll_;
    const std::vector<Problem> problems_;
    const std::map<int, const TracedLine*> traced_;
    const std::map<int, LineCounts>* const counted_;
    ImDrawList* const canvas_ = ImGui::GetWindowDrawList();
    const ImVec2 cell_, low_, high_;
    const float left_;  // The text starts here, after the line numbers.
};

}  // namespace

void text_area(const OpenTab& open) {
    const ScopedFont face(FontFace::Code);
    TextArea(open).draw();
}

}  // namespace cleave::ui
