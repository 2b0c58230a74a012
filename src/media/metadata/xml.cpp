#include "media/metadata/xml.hpp"

#include "core/error.hpp"

namespace cleave {
namespace {

constexpr int deepest_xml = 64;

struct DepthCheck : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& node) override {
        return node.type() != pugi::node_element || depth() < deepest_xml;
    }
};

}  // namespace

// pugixml does not recurse or expand a document's own entities, so it is safe to check the depth after
// parsing.
pugi::xml_document parse_xml(std::string_view text) {
    pugi::xml_document document;
    document.load_buffer(text.data(), text.size());
    if (DepthCheck check; !document.traverse(check))
        throw Error("its XML is nested more than {} deep", deepest_xml);
    return document;
}

}  // namespace cleave
