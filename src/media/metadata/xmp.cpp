#include "media/metadata/xmp.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "media/metadata/xml.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_xmp_bytes = 4 << 20;
constexpr const char* rdf_address = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";

/// Says which properties of one XMP namespace to keep. Each list is separated by spaces, and "*" means every
/// property that the other lists do not name.
struct XmpSchema {
    std::string_view address, prefix, kept, kept_if_asked, stale;
};

constexpr std::array<XmpSchema, 15> xmp_schemas{{
    {"http://purl.org/dc/elements/1.1/", "dc", "*", "coverage", "format"},
    {"http://ns.adobe.com/xap/1.0/", "xmp", "CreateDate ModifyDate Rating Label", "Thumbnails"},
    {"http://ns.adobe.com/xap/1.0/rights/", "xmpRights", "*"},
    {"http://creativecommons.org/ns#", "cc", "*"},
    {"http://ns.useplus.org/ldf/xmp/1.0/", "plus", "*"},
    {"http://ns.adobe.com/photoshop/1.0/", "photoshop",
     "AuthorsPosition CaptionWriter Credit DateCreated Headline Instructions Source", "City State Country"},
    {"http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/", "Iptc4xmpCore",
     "CreatorContactInfo AltTextAccessibility ExtDescrAccessibility", "Location CountryCode"},
    {"http://iptc.org/std/Iptc4xmpExt/2008-02-29/", "Iptc4xmpExt", "DigitalSourceType",
     "LocationCreated LocationShown"},
    {"http://ns.adobe.com/tiff/1.0/", "tiff", "Artist Copyright DateTime ImageDescription Make Model"},
    {"http://ns.adobe.com/exif/1.0/", "exif", "*", "MakerNote",
     "PixelXDimension PixelYDimension ColorSpace SubjectArea SubjectLocation NativeDigest"},
    {"http://ns.adobe.com/exif/1.0/aux/", "aux", "*"},
    {"http://cipa.jp/exif/1.0/", "exifEX", "*", "", "Gamma InteroperabilityIndex"},
    {"http://ns.adobe.com/lightroom/1.0/", "lr", "hierarchicalSubject"},
    {"http://ns.microsoft.com/photo/1.0/", "MicrosoftPhoto", "LensManufacturer LensModel Rating"},
    {"http://www.dji.com/drone-dji/1.0/", "drone-dji", "", "*"},
}};

bool keeps_property(const XmpSchema& schema, std::string_view name, bool keeps_location) {
    if (name.starts_with("GPS") || schema.kept_if_asked == "*" || is_in_word_list(name, schema.kept_if_asked))
        return keeps_location;
    return schema.kept == "*" ? !is_in_word_list(name, schema.stale) : is_in_word_list(name, schema.kept);
}

/// Collects a packet's namespaces and its top-level descriptions.
struct XmpScanner : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& node) override {
        for (const pugi::xml_attribute attribute : node.attributes())
            if (const std::string_view name = attribute.name(); name.starts_with("xmlns:"))
                addresses.emplace(name.substr(6), attribute.value());
        if (std::string_view(node.parent().name()) == "rdf:RDF") descriptions.push_back(node);
        return true;
    }

    std::map<std::string, std::string> addresses{{"rdf", rdf_address}};  // The key is the prefix.
    std::vector<pugi::xml_node> descriptions;
};

/// Returns a property as text. A sequence or bag gives all its members, and a text in several languages gives
/// only the first.
std::string property_text(pugi::xml_node property) {
    if (const pugi::xml_node languages = property.child("rdf:Alt")) return languages.child_value("rdf:li");
    std::string text = property.child_value();
    for (const pugi::xml_node member : property.first_child().children("rdf:li"))
        text.append(text.empty() ? "" : "; ").append(member.child_value());
    return text;
}

}  // namespace

KeptXmp filter_xmp(std::string_view packet, bool keeps_location) {
    if (packet.size() > max_xmp_bytes) return {};
    pugi::xml_document source;
    try {
        source = parse_xml(packet);
    } catch (const Error&) {
        return {};  // Bad metadata must not stop the picture from being written.
    }
    XmpScanner scanner;
    source.traverse(scanner);

    KeptXmp kept;
    const auto keep = [&](const std::string& name, const std::string& text) {
        const std::size_t colon = name.find(':');
        const auto address = scanner.addresses.find(name.substr(0, colon));
        if (address == scanner.addresses.end()) return false;
        const auto schema =
            std::ranges::find(xmp_schemas, std::string_view(address->second), &XmpSchema::address);
        const std::string local = name.substr(colon + 1);
        return schema != xmp_schemas.end() && keeps_property(*schema, local, keeps_location) &&
               kept.values.emplace(std::string(schema->prefix) + ':' + local, text).second;
    };
    pugi::xml_document result;
    pugi::xml_node root = result.append_child("x:xmpmeta");
    root.append_attribute("xmlns:x") = "adobe:ns:meta/";
    pugi::xml_node rdf = root.append_child("rdf:RDF"), description = rdf.append_child("rdf:Description");
    description.append_attribute("rdf:about") = "";
    for (const pugi::xml_node old : scanner.descriptions) {
        for (const pugi::xml_attribute property : old.attributes())
            if (keep(property.name(), property.value())) description.append_copy(property);
        for (const pugi::xml_node property : old.children())
            if (keep(property.name(), property_text(property))) description.append_copy(property);
    }
    if (kept.values.empty()) return {};
    for (const auto& [prefix, address] : scanner.addresses)
        if (prefix != "x")
            (prefix == "rdf" ? rdf : description).append_attribute(("xmlns:" + prefix).c_str()) =
                address.c_str();

    std::ostringstream text;
    text << "<?xpacket begin=\"\xef\xbb\xbf\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>";
    root.print(text, "", pugi::format_raw);
    kept.packet = text.str() + "<?xpacket end=\"w\"?>";
    return kept;
}

}  // namespace cleave
