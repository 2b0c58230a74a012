// This kernel writes what the driver's macros expand to, with a line for each. A name that is no macro stays as it
// is. The engine defines MACROS as a list of LINE(name).
#define SPELLED(...) #__VA_ARGS__
#define LINE(name) SPELLED(name) "\n"

constant char lines[] = MACROS;

kernel void spell_macros(global char* out, uint room) {
    for (uint i = 0; i < room && i < sizeof lines; ++i) out[i] = lines[i];
}
