#pragma once

#include <string>
#include <vector>

namespace cleave {

/// A run of text in one style.
struct TextRun {
    enum class Style { Plain, Bold, Code };
    enum class Script { None, Sub, Super };

    std::string text;
    Style style = Style::Plain;
    Script script = Script::None;
};

using StyledText = std::vector<TextRun>;

/// Adds the run to the end of the text, as part of the last run if that has the same style.
inline void append_run(StyledText& text, const TextRun& run) {
    if (!text.empty() && text.back().style == run.style && text.back().script == run.script)
        text.back().text += run.text;
    else if (!run.text.empty())
        text.push_back(run);
}

/// Returns the text without its styles. A script is written as in x_i or 2^(n+1).
inline std::string plain_text(const StyledText& text) {
    std::string all;
    for (const TextRun& run : text) {
        if (run.script != TextRun::Script::None) all += run.script == TextRun::Script::Sub ? '_' : '^';
        all += run.script != TextRun::Script::None && run.text.size() > 1 ? '(' + run.text + ')' : run.text;
    }
    return all;
}

}  // namespace cleave
