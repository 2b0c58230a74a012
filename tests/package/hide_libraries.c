// For LD_AUDIT: the dynamic linker does not find the system's GL and X libraries, as on a server without
// them.
#define _GNU_SOURCE
#include <link.h>
#include <string.h>

unsigned la_version(unsigned version) {
    return version;
}

char* la_objsearch(const char* name, uintptr_t* cookie, unsigned flag) {
    const char* const hidden[] = {"/libGL", "/libEGL", "/libX", "/libxcb"};
    for (size_t i = 0; i < sizeof hidden / sizeof *hidden; ++i)
        if (flag != LA_SER_ORIG && strstr(name, hidden[i]) != NULL) return NULL;
    return (char*)name;
}
