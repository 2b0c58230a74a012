#pragma once

#include "pipeline/plan.hpp"
#include "platform/process.hpp"

// What a Trial and its child say to each other. Each function returns false if the other has gone.
namespace cleave {

using Images = std::vector<std::shared_ptr<const Image>>;

/// A plan to run. Each of its inputs is sampled from one of `inputs`.
struct TrialOrder {
    Plan plan;
    double limit_s = 0;             ///< for any one of the user's launches
    bool by_single_groups = false;  ///< begin each of those with one work-group, even if it cannot be sliced
    bool expects_edits = false;
    Images inputs;  ///< null for those that the child has already
};

/// The child sends one before each launch, so that a crash can be laid to it, and one at the end.
struct TrialNews {
    enum Kind {
        Starting,
        Passed,
        Slow,
        Hung,
        Strayed,  ///< as a GPU does, without crashing
        Lost,     ///< the device failed under it
        Failed,   ///< without harm, as a build does
    };

    Kind kind = Starting;
    std::size_t launch = 0;
    double ms = 0;  ///< that the user's slowest launch took, or would take; or until the device failed
    std::string error;
    bool made_progress = false;
};

bool send(const Channel& channel, const TrialOrder& order);
bool send(const Channel& channel, const TrialNews& news);
bool receive(const Channel& channel, TrialOrder& order);
bool receive(const Channel& channel, TrialNews& news);

/// Equal for plans that do just the same.
std::size_t hash_of(const Plan& plan);

}  // namespace cleave
