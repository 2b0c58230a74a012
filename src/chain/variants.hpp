#pragma once

#include <toml++/toml.h>

#include <string>

#include "chain/chain.hpp"
#include "chain/file/toml_text.hpp"

// Reads and writes variants, in a chain's file and on the command line.
namespace cleave {

/// Reads a [[variant]] table. All the chain's stages must have been read already.
Variant read_variant(const toml::table& table, const Chain& chain);

/// Updates a [[variant]] table wherever it differs from `variant`.
void write_variant(TableText table, const Variant& variant);

/// Renames the variant to `custom`, which is its name once the user has moved its cuts.
Variant as_custom(Variant variant);

/// Returns `base` as changed by --fuse, --group-size and --schedule. `fuse` is "a+b,c+d", "none", "auto" or
/// empty. Each of `group_sizes` is "STAGE=WxH", and each of `schedule` is "STAGE=PLACEMENT".
Variant custom_variant(const Chain& chain, Variant base, const std::string& fuse, const Strings& group_sizes,
                       const Strings& schedule = {});

/// Describes the variant, such as "fuse a+b,c+d; gpu shape; b in groups of 32x4".
std::string in_words(const Variant& variant);

}  // namespace cleave
