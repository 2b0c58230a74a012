#pragma once

#include <unistd.h>

#include <cstdlib>

#include "support/catch.hpp"

/// Runs as the user `nobody` until the end of the scope if the test runs as root, because root ignores
/// permissions. Declare it before the ScratchFolder, so that `nobody` owns the folder.
class OrdinaryUser {
public:
    OrdinaryUser() {
        if (was_root_) REQUIRE(::seteuid(65534) == 0);
    }
    OrdinaryUser(const OrdinaryUser&) = delete;
    OrdinaryUser& operator=(const OrdinaryUser&) = delete;
    ~OrdinaryUser() {
        if (was_root_ && ::seteuid(0) != 0) std::abort();
    }

private:
    bool was_root_ = ::geteuid() == 0;
};
