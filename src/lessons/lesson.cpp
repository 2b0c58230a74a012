#include "lessons/lesson.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <string_view>

#include "lessons/baselines/functions.hpp"

namespace cleave {
namespace {

constexpr const char* lessons_folder = "assets/lessons";
constexpr const char* puzzles_folder = "assets/puzzles";

const toml::table& table_at(const toml::node& node, std::string_view key) {
    if (!node.is_table()) fail_at(node, fmt::format("begin it with [{}]", key));
    return *node.as_table();
}

Lesson read_lesson(const toml::node& node, const std::string& path, const ReadText& read) {
    const TomlFields fields(table_at(node, "lesson"), {"text", "on_cpu"});
    fields.require("text");
    Lesson lesson{path_beside(path, *fields.text("text")), path, fields.text("on_cpu").value_or("")};
    try {
        if (!is_in_word_list(suffix_of(lesson.path), ".md .markdown"))
            throw Error("cannot read {}: a lesson's text must end in .md", lesson.path);
        lesson.blocks = parse_markdown(read(lesson.path));
    } catch (const Error& error) {
        lesson.error = error;
    }
    return lesson;
}

void read_lesson_info(const TomlFields& fields, const std::string& path, const ReadText& read, Chain& chain) {
    auto lesson_info = std::make_shared<LessonInfo>();
    if (const toml::node* lesson = fields.find("lesson"))
        lesson_info->lesson = read_lesson(*lesson, path, read);
    if (const toml::node* exercise = fields.find("exercise"))
        lesson_info->exercise = read_exercise(table_at(*exercise, "exercise"), path);
    lesson_info->answers = fields.text("answers").value_or("");
    if (is_chain_file(lesson_info->answers)) lesson_info->answers = path_beside(path, lesson_info->answers);

    // The fastest variant would give away the answer to the lesson's question.
    if (lesson_info->lesson) chain.opens_untuned = true;
    // In the built-in lessons, a launch of a single work-item always processes a whole picture, to show how
    // slow that is.
    for (StageUse& use : chain.stages)
        for (const char* folder : {lessons_folder, puzzles_folder})
            if (use.stage->path.starts_with(std::string(built_in_prefix) + folder))
                use.launch_settings.single_item_reads_all = true;
    chain.attachments.push_back(std::move(lesson_info));
}

}  // namespace

std::string Lesson::title() const {
    const auto heading = std::ranges::find(blocks, MarkdownBlock::Kind::Heading, &MarkdownBlock::kind);
    return heading == blocks.end() ? "" : heading->text();
}

const LessonInfo& lesson_info_of(const Chain& chain) {
    static const LessonInfo none;
    for (const auto& attachment : chain.attachments)
        if (const auto* lesson_info = dynamic_cast<const LessonInfo*>(attachment.get())) return *lesson_info;
    return none;
}

CatalogueExtension lesson_extension() {
    return {.folder = lessons_folder,
            .chain_keys = {"lesson", "exercise", "answers"},
            .read_chain_keys = read_lesson_info,
            .host_functions = {{"border_strips", host::border_strips},
                               {"contrast", host::contrast},
                               {"disc_naive", host::disc_naive},
                               {"disc_tuned", host::disc_tuned},
                               {"vignette", host::vignette}}};
}

CatalogueExtension puzzle_extension() {
    return {.folder = puzzles_folder};
}

const Strings& lesson_names(const Catalogue& catalogue) {
    return catalogue.chains_in(lessons_folder);
}

const Strings& puzzle_names(const Catalogue& catalogue) {
    return catalogue.chains_in(puzzles_folder);
}

Strings course_names(const Catalogue& catalogue) {
    Strings names = puzzle_names(catalogue);
    names.insert(names.end(), lesson_names(catalogue).begin(), lesson_names(catalogue).end());
    return names;
}

std::string race_note(const Chain& chain, bool is_on_cpu) {
    const auto& lesson = lesson_info_of(chain).lesson;
    return lesson && is_on_cpu ? lesson->on_cpu : "";
}

}  // namespace cleave
