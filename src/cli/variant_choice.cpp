#include "cli/variant_choice.hpp"

#include "chain/variants.hpp"
#include "cli/messages.hpp"
#include "core/error.hpp"
#include "engine/tuning_store.hpp"

namespace cleave {
namespace {

/// Which exists only once the device is known.
bool asks_for_tuned(const Chain& chain, const Options& options) {
    return lower_case(options.variant) == "tuned" &&
           !find_name(names_of(chain.variants, &Variant::name), "tuned");
}

/// Returns its name, which is empty if there is none to use.
std::string add_tuned(Request& request, const Options& options, const Catalogue& catalogue,
                      const Device& device) {
    if (!request.variant.empty()) return {};
    const bool is_asked_for = asks_for_tuned(request.chain, options);
    std::string tuned = options.untuned ? "" : TuningStore(device).offer_to(request, catalogue);
    if (is_asked_for && tuned.empty())
        throw Error("'{}' has no tuned variant for {}; `cleave tune` finds one", request.chain.name,
                    device.name);
    if (is_asked_for) request.variant = tuned;
    return tuned;
}

}  // namespace

std::string variant_asked_for(Chain& chain, const Options& options) {
    const bool is_custom = !options.fuse.empty() || !options.group_sizes.empty();
    if (!is_custom && asks_for_tuned(chain, options)) return {};
    const Variant& named = chain.variant(options.variant);
    if (!is_custom) return options.variant.empty() ? "" : named.name;
    const Variant custom = custom_variant(chain, named, options.fuse, options.group_sizes);
    std::erase_if(chain.variants, [&](const Variant& variant) { return variant.name == custom.name; });
    return chain.variants.emplace_back(custom).name;
}

void use_tuning(Request& request, const Options& options, const Catalogue& catalogue, const Device& device) {
    const std::string tuned = add_tuned(request, options, catalogue, device);
    if (tuned.empty()) return;
    request.variant = tuned;
    print_message("Using what `cleave tune` found: {}. --untuned leaves it out.\n",
                  in_words(request.chain.variant(tuned)));
}

void include_tuning(Request& request, const Options& options, const Catalogue& catalogue,
                    const Device& device) {
    if (const std::string tuned = add_tuned(request, options, catalogue, device); !tuned.empty())
        print_message("'{}' is what `cleave tune` found: {}.\n", tuned,
                      in_words(request.chain.variant(tuned)));
}

Strings variants_to_run(const Request& request) {
    return request.variant.empty() ? names_of(request.chain.variants, &Variant::name)
                                   : Strings{request.variant};
}

}  // namespace cleave
