// Loaded in a driver's place, it looks for GL's functions as Mesa's and Intel's drivers do.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

static const char* outcome(const char* function) {
    return dlsym(RTLD_DEFAULT, function) != NULL ? "found" : "missing";
}

__attribute__((constructor)) static void report(void) {
    fprintf(stderr, "GLX %s, EGL %s\n", outcome("glXGetProcAddress"), outcome("eglGetProcAddress"));
}
