#pragma once

#include <unistd.h>

#include <cstdlib>

#include "support/catch.hpp"

/// Permissions do not bind root, so a test run as root is `nobody` for the length of the scope.
/// Declare it before the ScratchFolder, which it then owns.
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
