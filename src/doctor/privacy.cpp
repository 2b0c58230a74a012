#include "doctor/privacy.hpp"

#include <regex>

namespace cleave::doctor {
namespace {

std::string without_word(const std::string& text, const std::string& word, const std::string& replacement) {
    if (word.empty()) return text;
    const std::string literal = std::regex_replace(word, std::regex(R"([\\^$.|?*+()[\]{}])"), R"(\$&)");
    return std::regex_replace(text,
                              std::regex("(^|[^[:alnum:]])" + literal + "(?![[:alnum:]])", std::regex::icase),
                              "$1" + replacement);
}

}  // namespace

// A path continues past a space if the next word also has a separator. Text such as "PCIe/SSE2" is not a
// path.
std::string without_paths(const std::string& text) {
    const std::regex path(
        R"((^|[\s'"`(<\[=:,]|-[IL])(~|[A-Za-z]:)?[/\\][^\s'"`):,]+( [^\s'"`):,/\\]+[/\\][^\s'"`):,]*)*)");
    return std::regex_replace(text, path, "$1<path>");
}

std::string without_identity(std::string text, const UserIdentity& identity) {
    // The home folder's name may contain any number of spaces, so it is replaced first. The "/home" that
    // takes its place is then removed with the rest of the path.
    if (identity.home.size() > 1) text = without_word(text, identity.home, "/home");
    text = without_word(without_paths(text), identity.host, "<host>");
    text = without_word(text, identity.host.substr(0, identity.host.find('.')), "<host>");
    return without_word(text, identity.user, "<user>");
}

}  // namespace cleave::doctor
