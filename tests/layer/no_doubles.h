// In the mode `no-doubles`, the layer puts this header before every program, so that using doubles is an error.
#undef cl_khr_fp64
#pragma GCC poison double double2 double3 double4 double8 double16
