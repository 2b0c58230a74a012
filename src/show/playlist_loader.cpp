#include "show/playlist_loader.hpp"

#include <filesystem>

#include "catalogue/catalogue_files.hpp"
#include "core/error.hpp"
#include "engine/request.hpp"
#include "media/table/table.hpp"
#include "platform/files.hpp"
#include "show/playlist.hpp"

namespace cleave {
namespace {

/// Reads an input, but hides the details of an error in a table. Such an error quotes the file, and a
/// playlist may name any file, including a private one.
Input read_listed_input(const std::string& path) {
    try {
        return read_input(path);
    } catch (const Error&) {
        if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) throw;
        const std::string head = InputFile(path, 0).read(0, 1 << 16);
        if (head.empty() || !is_table(head)) throw;
        throw Error("cannot read {0} as a table; `cleave {0}` says why", path);
    }
}

PlaylistItem load_item(const PlaylistItemSpec& entry, const Catalogue& catalogue) {
    PlaylistItem item{Document(catalogue, entry.pipeline, entry.settings, entry.preset),
                      entry.variant,
                      {},
                      entry.seconds,
                      entry.fade_s};
    if (item.document.error()) throw Error(*item.document.error());
    for (const std::string& path : entry.inputs) item.inputs.push_back(read_listed_input(path));
    Request request{with_inputs(item.document.chain(), item.inputs.size()), item.inputs, item.variant};
    add_samples(request);
    graph_of(request, catalogue);
    return item;
}

}  // namespace

std::vector<PlaylistItem> load_playlist(const std::string& path, const Catalogue& catalogue) {
    std::vector<PlaylistItem> items;
    for (const PlaylistItemSpec& entry : parse_playlist(read_user_text(path), path)) {
        try {
            items.push_back(load_item(entry, catalogue));
        } catch (const Error& error) {
            throw Error(entry.origin, "{}", error.what());
        }
    }
    return items;
}

std::vector<PlaylistItem> load_demos(const Catalogue& catalogue) {
    std::vector<PlaylistItem> items;
    for (const std::string& name : catalogue.demo_names()) items.push_back({Document(catalogue, name)});
    return items;
}

}  // namespace cleave
