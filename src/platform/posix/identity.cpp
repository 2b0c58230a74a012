#include "platform/identity.hpp"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>

namespace cleave {

Identity own_identity() {
    const passwd* account = ::getpwuid(::geteuid());
    utsname system{};
    ::uname(&system);
    const char* home = std::getenv("HOME");
    return {account != nullptr ? account->pw_name : "", system.nodename, home != nullptr ? home : ""};
}

}  // namespace cleave
