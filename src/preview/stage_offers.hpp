#pragma once

#include <string>
#include <vector>

#include "catalogue/catalogue.hpp"

namespace cleave {

/// A StageOffer is a stage that the user can add to a chain.
struct StageOffer {
    std::string reference;  ///< as Catalogue::stage takes it
    std::string name, about;
};

/// Returns the .cl files in the folder of the chain `pipeline`, and then the built-in stages. No kernel is
/// parsed, so this is quick.
std::vector<StageOffer> stage_offers(const Catalogue& catalogue, const std::string& pipeline);

/// Returns the indices of the offers that have every word of the query, in any letter case. Matches in a name
/// come before matches in a description.
std::vector<std::size_t> matching_offers(const std::vector<StageOffer>& offers, const std::string& query);

}  // namespace cleave
