#pragma once

#include <toml++/toml.h>

#include "chain/chain.hpp"
#include "chain/file/toml_text.hpp"

// A variant as a chain's file has it, and as the command line does.
namespace cleave {

/// A [[variant]] of a chain whose steps are all known.
Variant read_variant(const toml::table& table, const Chain& chain);

/// Changes a [[variant]] wherever the variant is otherwise.
void write_variant(TableText table, const Variant& variant);

/// What a variant is called once its cuts have been moved by hand.
Variant as_custom(Variant variant);

/// `fuse` is "a+b,c+d", "none", "auto" or empty, and each of `group_sizes` "STAGE=WxH".
Variant custom_variant(const Chain& chain, Variant base, const std::string& fuse, const Strings& group_sizes);

/// As "fuse a+b,c+d; gpu shape; b in groups of 32x4".
std::string in_words(const Variant& variant);

}  // namespace cleave
