// These tests cover the limits on the size and nesting of the user's files.

#include "engine/json_records.hpp"
#include "show/playlist.hpp"
#include "support/scratch_folder.hpp"
#include "unit/memory_catalogue.hpp"

namespace cleave {
namespace {

std::string repeated(std::string_view text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
}

/// Returns `pattern` repeated `count` times, with {0} replaced by the index and {1} by the index plus one.
std::string numbered(std::string_view pattern, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += fmt::format(fmt::runtime(pattern), i, i + 1);
    return all;
}

std::shared_ptr<const Stage> stage_after(const std::string& text, const std::string& name = "k.cl:k") {
    return Catalogue(embedded_files(),
                     [&](const std::string&) { return text + "\nstage float k(int x) { return x; }"; })
        .stage(name);
}

constexpr const char* copying_chain = "format = 1\n[[stage]]\nuse = 'copy'\n";

TEST_CASE("limits: TOML that is nested too deeply is refused in every kind of file") {
    const std::string key = repeated("a.", 50'000) + "a", quoted = repeated("'a' . \"b\".", 5000) + "a";
    const std::pair<std::string, std::string> cases[] = {
        {key + " = 1", "a key may have at most 16 parts"},
        {quoted + " = 1", "a key may have at most 16 parts"},
        {"[" + key + "]", "a key may have at most 16 parts"},
        {"[[" + key + "]]", "a key may have at most 16 parts"},
        {R"(b = { c = """x"""", d = '\', e = "\"#", )" + key + " = 1 }", "a key may have at most 16 parts"},
        {"a = " + repeated("[", 17) + repeated("]", 17), "brackets may be nested at most 16 deep"},
        {"a = " + repeated("{a=", 50'000), "brackets may be nested at most 16 deep"},
        {"a = [" + repeated("{},", 20'000) + "]", "a file may have at most 16384 tables"}};
    for (const auto& [text, message] : cases) {
        CHECK_THROWS_WITH(chain_from("format = 1\n" + text), says("chain.toml:2: " + message));
        CHECK_THROWS_WITH(parse_playlist("format = 1\n" + text, "list.toml"),
                          says("list.toml:2: " + message));
        CHECK_THROWS_WITH(stage_after("#line 2000000000 \"x\"\n//@ " + text), says("k.cl:2: " + message));
    }
}

TEST_CASE("limits: dots and brackets in TOML's strings and comments do not count") {
    const std::string signs = repeated(".[{", 40);
    for (const std::string quote : {"'", "\"", "'''", R"(""")"})
        CHECK(
            chain_from(fmt::format("about = {0}{1}{0} # it's {1}\n{2}", quote, signs, copying_chain)).about ==
            signs);
}

TEST_CASE("limits: a chain has at most 256 variants and presets") {
    for (const std::string key : {"variant", "preset"}) {
        const std::string pattern = "[[" + key + "]]\nname = 'n{0}'\n";
        CHECK_NOTHROW(chain_from(copying_chain + numbered(pattern, 256)));
        CHECK_THROWS_WITH(chain_from(copying_chain + numbered(pattern, 257)), says("at most 256 " + key));
    }
}

TEST_CASE("limits: a kernel's brackets and functions") {
    const auto brackets = [](int n) {
        return "constant int a = " + repeated("(", n) + "1" + repeated(")", n) + ";";
    };
    CHECK_NOTHROW(stage_after(brackets(256)));
    CHECK_THROWS_WITH(stage_after(brackets(257)),
                      says("k.cl:1:274: error: brackets may be nested at most 256"));
    CHECK_THROWS_WITH(stage_after(numbered("void f{0}() {{}}\n", 1024)), says("at most 1024 functions"));
    CHECK_THROWS_WITH(stage_after("void f(" + numbered("int a{0},", 256) + "int b) {}"),
                      says("at most 256 arguments"));
    const std::string passes =
        "stage float p0() { return 0; }\n" + numbered("stage float p{1}(Image p{0}) {{ return 0; }}\n", 64);
    CHECK_THROWS_WITH(stage_after(passes, "k.cl:p64"), says("at most 64 passes"));
}

TEST_CASE("limits: includes that double are refused") {
    const auto doubling = [](const std::string& padding) {
        return expand_includes("0.h", [&](const std::string& path) {
            const int level = std::stoi(path);
            return padding + (level == 15 ? "" : repeated(fmt::format("#include \"{}.h\"\n", level + 1), 2));
        });
    };
    CHECK_THROWS_WITH(doubling(""), says("at most 4096 includes"));
    CHECK_THROWS_WITH(doubling("//" + std::string(500'000, 'x') + "\n"), says("of 4 MiB in all"));
}

TEST_CASE("limits: a lesson's lists and quotes") {
    CHECK(parse_markdown(repeated("> - ", 16) + "deep").at(0).text() == "deep");
    CHECK_THROWS_WITH(parse_markdown(repeated("> ", 33) + "a"), says("at most 32 deep"));
    CHECK_THROWS_WITH(parse_markdown(repeated("- ", 20'000) + "a"), says("at most 32 deep"));
    CHECK_THROWS_WITH(parse_markdown(repeated("a\n", 40'000)), says("at most 64 KiB"));
}

TEST_CASE("limits: a stored record that exceeds them is skipped") {
    const ScratchFolder folder;
    const auto nested = [](int n) {
        return "{\"a\": " + repeated("[", n) + repeated("]", n) + ", \"format\": 1}";
    };
    const auto good = folder.write("good.json", nested(10));
    folder.write("deep.json", nested(500'000));
    folder.write("wide.json", "{\"a\": [" + repeated("0,", 20'000) + "0], \"format\": 1}");
    const auto records = read_records(folder.path(), 1);
    CHECK(records.size() == 1);
    CHECK(records.contains(good));
}

}  // namespace
}  // namespace cleave
