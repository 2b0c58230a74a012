// Goes before every program in the mode no-doubles.
#undef cl_khr_fp64
#pragma GCC poison double double2 double3 double4 double8 double16
