// This launcher is the bundle's `cleave` executable, and needs only glibc. It loads the libraries that
// lib/load-order lists, and then the program itself, which is lib/libcleave.so.
//
// A library search path could not do this job. Drivers are loaded into the process and need the system's own
// C++, X and GL libraries, which the packed copies would hide. Child processes would also inherit
// LD_LIBRARY_PATH.
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void fail(const char* problem, const char* detail) {
    fprintf(stderr, "cleave: %s: %s\n", problem, detail);
    exit(1);
}

static void join(char path[static PATH_MAX], const char* folder, const char* name) {
    if (snprintf(path, PATH_MAX, "%s/lib/%s", folder, name) >= PATH_MAX) fail("the path is too long", folder);
}

static void* load_packed(const char* folder, const char* name, int scope) {
    char path[PATH_MAX];
    join(path, folder, name);
    void* library = dlopen(path, RTLD_LAZY | scope);
    if (library == NULL) fail("cannot load a part of the bundle", dlerror());
    return library;
}

// The list has each library after its dependencies, so the dynamic linker finds those already loaded.
static void load_libraries(const char* folder) {
    char path[PATH_MAX];
    join(path, folder, "load-order");
    FILE* list = fopen(path, "re");
    if (list == NULL) fail("keep the program beside its folder `lib`, or link to it; cannot read", path);

    const char fallback[] = "fallback/";
    const size_t prefix = sizeof fallback - 1;
    for (char name[PATH_MAX]; fgets(name, sizeof name, list) != NULL;) {
        name[strcspn(name, "\n")] = '\0';
        if (strncmp(name, fallback, prefix) != 0 || dlopen(name + prefix, RTLD_LAZY | RTLD_LOCAL) == NULL)
            load_packed(folder, name, RTLD_LOCAL);
    }
    fclose(list);
}

int main(int argc, char** argv) {
    char folder[PATH_MAX];
    if (realpath("/proc/self/exe", folder) == NULL) fail("cannot find its own folder", "is /proc mounted?");
    *strrchr(folder, '/') = '\0';
    load_libraries(folder);

    // Drivers look for the functions of GLX and EGL in the global scope, and RTLD_GLOBAL puts them there.
    void* symbol = dlsym(load_packed(folder, "libcleave.so", RTLD_GLOBAL), "main");
    if (symbol == NULL) fail("cannot load a part of the bundle", dlerror());
    int (*program)(int, char**) = NULL;
    memcpy(&program, &symbol, sizeof program);  // ISO C cannot cast a data pointer to a function pointer.
    return program(argc, argv);
}
