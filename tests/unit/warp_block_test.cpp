// These tests cover how a lesson's `warp` block is read.

#include "lessons/warp_block.hpp"

#include "unit/memory_catalogue.hpp"

namespace cleave {
namespace {

WarpBlock transpose_block(std::string_view text) {
    return parse_warp_block(text, catalogue_with_chain().open("transpose"));
}

TEST_CASE("a warp block names variants, a warp and a step") {
    const WarpBlock block = transpose_block(
        "# A comment.\r\nvariant = tiled, padded\r\n\nkernel=tiled\nshow = local read\nnth = 2\nwarp = 3\n"
        "group = 4, 5\n");
    CHECK(block.variants == Strings{"tiled", "padded"});
    CHECK(block.kernels == Strings{"tiled", "tiled"});
    CHECK(block.topic == StepTopic::LocalRead);
    CHECK(block.nth == 2U);
    CHECK(block.choice == model::WarpChoice{std::nullopt, Extent{4, 5}, 3});
    CHECK(transpose_block("variant = direct").kernels == Strings{""});
}

TEST_CASE("a mistake in a warp block is named") {
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"", "variant = direct"},
             {"tiled", "key = value"},
             {"variant = tiledd", "'tiled'"},
             {"varient = tiled", "'variant'"},
             {"variant = tiled\nvariant = padded", "twice"},
             {"variant = tiled\nshow = banks", "unknown step"},
             {"variant = tiled\nshow = branch\nnth = 0", "from 1 up"},
             {"variant = tiled\nnth = 2", "needs 'show'"},
             {"variant = tiled\nwarp = -1", "whole number"},
             {"variant = tiled\ngroup = 1, 2, 3", "one number or two"},
             {"variant = tiled\nkernel = a, b", "one for each variant"}})
        CHECK_THROWS_WITH(transpose_block(text), says(message));
}

TEST_CASE("the warp blocks of the built-in lessons have no mistakes") {
    const Catalogue catalogue = catalogue_with_chain();
    int blocks = 0;
    for (const std::string& name : lesson_names(catalogue)) {
        const Chain chain = catalogue.open(name);
        for (const MarkdownBlock& block : lesson_info_of(chain).lesson->blocks) {
            if (block.kind != MarkdownBlock::Kind::Warp) continue;
            CAPTURE(name);
            CHECK_NOTHROW(parse_warp_block(block.text(), chain));
            ++blocks;
        }
    }
    CHECK(blocks > 0);
}

}  // namespace
}  // namespace cleave
