// Under a sanitizer, drivers stay loaded. What one holds at exit would otherwise pass for a leak.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}
