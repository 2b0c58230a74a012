// This test makes random edits in the panel and in the file, mixed with undos, saves and kills. It compares
// the document with a model of what must survive. The model does not merge chains: it is told of each edit,
// and repeats it on plain records.

#include <fmt/ranges.h>

#include <random>
#include <regex>
#include <set>

#include "catalogue/catalogue_files.hpp"
#include "lessons/lesson.hpp"
#include "platform/files.hpp"
#include "session/unsaved_work_store.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace cleave::random_edits {
namespace {

using StageFields = std::map<std::string, std::string>;  // The keys are a, b, off, kernel and note.
using Stages = std::map<std::string, StageFields>;

/// Expected holds what the window must show, and what the user must get by choosing "Keep mine". The window
/// must ask the user if the two differ.
struct Expected {
    Stages shown, mine;
    Strings order;

    /// Updates the model after the file has changed from `before` to `after`.
    void follow_file(const Stages& before, const Stages& after) {
        for (const auto& [name, old] : before) {
            if (after.contains(name)) continue;
            shown.erase(name);
            std::erase(order, name);
            if (mine.contains(name) && mine[name] == old) mine.erase(name);
        }
        for (const auto& [name, fields] : after) {
            if (!before.contains(name)) {
                shown[name] = mine[name] = fields;
                continue;
            }
            for (const auto& [key, value] : fields) {
                const std::string& old = before.at(name).at(key);
                if (value == old) continue;
                shown.try_emplace(name, fields).first->second[key] = value;
                if (mine.contains(name) && mine[name][key] == old) mine[name][key] = value;
            }
        }
    }

    void set(const std::string& name, const std::string& key, const std::string& value) {
        shown[name][key] = value;
        mine.try_emplace(name, shown[name]).first->second[key] = value;
    }
};

Stages fields_of(const Chain& chain) {
    static const std::regex note("note [0-9]+");
    Stages stages;
    for (const StageUse& use : chain.stages) {
        std::smatch found;
        std::regex_search(use.text, found, note);
        stages[use.name] = {{"a", to_text(use.values[0])},
                            {"b", to_text(use.values[1])},
                            {"off", use.bypassed ? "true" : "false"},
                            {"kernel", std::filesystem::path(use.stage->path).filename().string()},
                            {"note", found.empty() ? "" : found.str()}};
    }
    return stages;
}

/// A ChainFile holds the chain's text as one block of lines for each stage, which is how a person edits it.
struct ChainFile {
    ChainFile(const std::string& text, bool as_array) : is_array(as_array) {
        bool follows_note = false;
        for (const std::string_view line : split(text, "\n")) {
            const bool is_note = trimmed(line).starts_with('#'),
                       begins = trimmed(line).find_first_of("[{") == 0;
            if ((is_note || begins) && !follows_note) stages.emplace_back();
            follows_note = is_note;
            if (!stages.empty() && line != "]") stages.back() += fmt::format("{}\n", line);
        }
    }

    std::string stage_text(const StageFields& fields) const {
        const std::string& note = fields.at("note");
        const Strings pairs{fmt::format("use = '{}'", fields.at("kernel")), "bypass = " + fields.at("off"),
                            "params.a = " + fields.at("a"), "params.b = " + fields.at("b")};
        return (note.empty() ? "" : "# " + note + '\n') +
               (is_array ? fmt::format("{{{}}},\n", fmt::join(pairs, ", "))
                         : fmt::format("[[stage]]\n{}\n", fmt::join(pairs, "\n")));
    }

    std::string text() const {
        return is_array ? fmt::format("format = 1\nstage = [\n{}]\n", fmt::join(stages, ""))
                        : fmt::format("format = 1\n\n{}", fmt::join(stages, "\n"));
    }

    bool is_array;
    Strings stages;
};

class EditSequence {
public:
    /// In each sequence either the panel or the file moves stages, but not both, so that their order is never
    /// in doubt.
    EditSequence(const Catalogue& catalogue, int seed)
        : catalogue_(catalogue), random_(seed), is_array_(seed % 2 == 0), panel_moves_(seed % 4 < 2) {
        ChainFile file("", is_array_);
        for (int i = 0; i < 3; ++i) add_to(file, i);
        write_file(path_, file.text());
        anchor_ = file_order_[0];
        open();
    }

    void step() {
        const auto kind = random_() % 20;
        if (kind < 6)
            edit_in_panel();
        else if (kind < 10)
            edit_in_file();
        else if (kind < 12)
            reload();
        else if (kind < 14)
            go_back(undos_, redos_, &Document::undo, "undo");
        else if (kind < 15)
            go_back(redos_, undos_, &Document::redo, "redo");
        else if (kind < 17)
            save();
        else if (kind < 18)
            kill_and_restore();
        else
            answer();
        unsaved_work_->keep({document_.get()}, {});
        check();
    }

    int conflicts = 0, saves = 0, restores = 0;

private:
    std::string fresh() { return std::to_string(++count_); }
    std::size_t below(std::size_t end) { return random_() % end; }
    const Chain& chain() const { return document_->chain(); }

    std::string write_kernel(const std::string& name) {
        std::string text = read_user_text(CLEAVE_FIXTURES "/two_numbers.cl"), file = "k" + fresh() + ".cl";
        for (const auto& [from, to] : StageFields{{"mine(", name + '('}, {"FIRST", "= 0"}, {"SECOND", "= 0"}})
            text.replace(text.find(from), from.size(), to);
        folder_.write(file, text);
        return file;
    }

    StageFields new_stage(const std::string& name) {
        return {{"a", "0"}, {"b", "0"}, {"off", "false"}, {"kernel", write_kernel(name)}, {"note", ""}};
    }

    void add_to(ChainFile& file, std::ptrdiff_t place) {
        const std::string name = "s" + fresh();
        (file_[name] = new_stage(name))["note"] = "note " + fresh();
        file.stages.insert(file.stages.begin() + place, file.stage_text(file_[name]));
        file_order_.insert(file_order_.begin() + place, name);
    }

    void edit_in_file() {
        ChainFile file(read_user_text(path_), is_array_);
        REQUIRE(file.stages.size() == file_order_.size());
        const std::size_t index = below(file.stages.size()), kind = below(8);
        const std::string name = file_order_[index];
        const auto place = static_cast<std::ptrdiff_t>(index);
        log_.push_back(fmt::format("file {} {}", kind, name));
        if (kind == 0) {
            add_to(file, place + static_cast<std::ptrdiff_t>(below(2)));
        } else if (kind == 1 && name != anchor_) {
            file.stages.erase(file.stages.begin() + place);
            file_order_.erase(file_order_.begin() + place);
            file_.erase(name);
        } else if (kind == 2 && index > 0 && !panel_moves_) {
            std::swap(file.stages[index - 1], file.stages[index]);
            std::swap(file_order_[index - 1], file_order_[index]);
        } else {
            StageFields& fields = file_[name];
            if (kind == 3) fields["off"] = fields["off"] == "true" ? "false" : "true";
            if (kind == 4) fields["kernel"] = write_kernel(name);
            // The note changes too, so that toggling `off` twice between reloads still changes the file's
            // text.
            if (kind == 3 || kind == 5) fields["note"] = "note " + fresh();
            if (kind < 3 || kind > 5) fields[kind == 6 ? "b" : "a"] = fresh();
            file.stages[index] = file.stage_text(fields);
        }
        folder_.write("chain.toml", file.text());
    }

    void remember() {
        undos_.push_back(now_);
        redos_.clear();
    }

    void edit_in_panel() {
        const std::size_t index = below(chain().stages.size()), kind = below(6);
        std::string name = chain().stages[index].name;
        log_.push_back(fmt::format("panel {} {}", kind, name));
        remember();
        if (kind == 0) {
            name = "s" + fresh();
            now_.shown[name] = now_.mine[name] = new_stage(name);
            document_->edit(edit::Add{folder_ / now_.shown[name]["kernel"]});
            placed_by_panel_.insert(name);
        } else if (kind == 1 && name != anchor_) {
            now_.shown.erase(name);
            now_.mine.erase(name);
            document_->edit(edit::Remove{name});
            placed_by_panel_.insert(name);
        } else if (kind == 2 && index > 0 && panel_moves_) {
            document_->edit(edit::MoveUp{name});
        } else if (kind == 3) {
            const bool is_off = now_.shown[name]["off"] == "false";
            now_.set(name, "off", is_off ? "true" : "false");
            document_->edit(edit::Bypass{name, is_off});
        } else {
            const std::string key = kind == 4 ? "b" : "a", value = fresh();
            now_.set(name, key, value);
            document_->edit(edit::Set{name, key, std::stod(value)});
        }
        document_->end_gesture();
        now_.order = strings_of(chain().stages, &StageUse::name);
    }

    void answer() {
        if (now_.shown == now_.mine) return;
        const bool is_mine = below(2) == 0;
        log_.emplace_back(is_mine ? "keep mine" : "keep new");
        remember();
        for (const auto& [name, fields] : now_.mine)
            if (!now_.shown.contains(name)) placed_by_panel_.insert(name);
        now_.shown = now_.mine = Stages(is_mine ? now_.mine : now_.shown);
        document_->resolve_conflicts(is_mine ? MergeSide::Mine : MergeSide::Theirs);
        now_.order = strings_of(chain().stages, &StageUse::name);
        ++conflicts;
    }

    void go_back(std::vector<Expected>& from, std::vector<Expected>& to, void (Document::*go)(),
                 const char* name) {
        log_.emplace_back(name);
        (*document_.*go)();
        if (from.empty()) return;
        to.push_back(std::exchange(now_, from.back()));
        from.pop_back();
    }

    void see_file() {
        now_.follow_file(seen_, file_);
        for (std::vector<Expected>* history : {&undos_, &redos_})
            for (Expected& expected : *history) expected.follow_file(seen_, file_);
        seen_ = file_;
        seen_order_ = file_order_;
    }

    void reload() {
        log_.emplace_back("reload");
        document_->reload();
        see_file();
    }

    void save() {
        log_.emplace_back("save");
        CAPTURE(log_);
        const std::string before = read_user_text(path_);
        const bool is_saved = document_->save(path_);
        see_file();
        REQUIRE(is_saved == (now_.shown == now_.mine));
        if (!is_saved) {
            REQUIRE(read_user_text(path_) == before);
            return;
        }
        const Document reopened(catalogue_, path_);
        REQUIRE(fields_of(reopened.chain()) == now_.shown);
        REQUIRE(strings_of(reopened.chain().stages, &StageUse::name) ==
                strings_of(chain().stages, &StageUse::name));
        check();
        seen_ = file_ = now_.shown;
        seen_order_ = file_order_ = strings_of(chain().stages, &StageUse::name);
        ++saves;
    }

    void open() {
        unsaved_work_.reset();
        unsaved_work_ = std::make_unique<UnsavedWorkStore>(folder_ / "unsaved");
        document_ = std::make_unique<Document>(catalogue_, path_);
        now_ = {file_, file_, file_order_};
        seen_ = file_;
        seen_order_ = file_order_;
        undos_.clear();
        redos_.clear();
    }

    void kill_and_restore() {
        log_.emplace_back("kill");
        Expected lost = now_;
        const Stages base = seen_;
        const bool has_work = lost.shown != base || lost.mine != base ||
                              strings_of(chain().stages, &StageUse::name) != seen_order_;
        if (below(2) == 0) edit_in_file();
        open();
        CAPTURE(log_);
        REQUIRE(unsaved_work_->offers().size() == (has_work ? 1 : 0));
        if (!has_work) return;
        document_->restore(unsaved_work_->offers()[0].work);
        unsaved_work_->discard(0);
        lost.follow_file(base, file_);
        if (document_->can_undo()) remember();
        now_ = lost;
        ++restores;
    }

    /// Returns the `names` that are also in `others`, except for any whose position the model cannot know.
    Strings comparable(Strings names, const Strings& others) const {
        std::erase_if(names, [&](const std::string& name) {
            return std::ranges::count(others, name) == 0 ||
                   (!panel_moves_ && placed_by_panel_.contains(name));
        });
        return names;
    }

    void check() const {
        CAPTURE(log_, read_user_text(path_), document_->conflicts());
        REQUIRE(!document_->error());
        REQUIRE(fields_of(chain()) == now_.shown);
        REQUIRE(document_->has_conflict() == (now_.shown != now_.mine));
        REQUIRE(document_->has_conflict() == !document_->conflicts().empty());
        const Strings order = strings_of(chain().stages, &StageUse::name),
                      &right = panel_moves_ ? now_.order : seen_order_;
        REQUIRE(comparable(order, right) == comparable(right, order));
        for (std::size_t i = 0; i < order.size(); ++i)
            REQUIRE(chain().stages[i].inputs == Strings{i == 0 ? "input" : order[i - 1]});
    }

    const Catalogue& catalogue_;
    std::mt19937 random_;
    bool is_array_, panel_moves_;
    ScratchFolder folder_;
    std::string path_ = folder_ / "chain.toml", anchor_;  // The anchor is a stage that is never removed.
    int count_ = 0;
    Strings log_;
    std::unique_ptr<Document> document_;
    std::unique_ptr<UnsavedWorkStore> unsaved_work_;

    Stages file_, seen_;  // These are the file's stages now, and when the window last read it.
    Strings file_order_, seen_order_;
    std::set<std::string> placed_by_panel_;
    Expected now_;
    std::vector<Expected> undos_, redos_;
};

TEST_CASE("no sequence of edits, undos, saves and kills loses an edit") {
    const char* wanted = std::getenv("CLEAVE_SEQUENCES");
    const int sequences = wanted != nullptr ? std::stoi(wanted) : 40;
    const Catalogue catalogue = load_catalogue({lesson_extension()});
    int conflicts = 0, saves = 0, restores = 0;
    for (int seed = 0; seed < sequences; ++seed) {
        CAPTURE(seed);
        EditSequence sequence(catalogue, seed);
        for (int i = 0; i < 50; ++i) sequence.step();
        conflicts += sequence.conflicts;
        saves += sequence.saves;
        restores += sequence.restores;
    }
    CAPTURE(conflicts, saves, restores);
    CHECK(std::min({conflicts, saves, restores}) >= 10);
}

}  // namespace
}  // namespace cleave::random_edits
