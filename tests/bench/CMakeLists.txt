# CI only lints these, so it would miss a clash of private names.
set(CMAKE_UNITY_BUILD OFF)
include_directories(..)

# Debian keeps each Halide under its own version, and its CMake package asks for much that is not needed.
file(GLOB halide_folders /usr/include/halide[0-9]* /usr/include/Halide[0-9]*)
find_path(HALIDE_INCLUDE Halide.h HINTS ${halide_folders} REQUIRED)
string(REGEX MATCH "[0-9]*$" halide_version ${HALIDE_INCLUDE})
find_library(HALIDE_LIBRARY NAMES Halide${halide_version} Halide REQUIRED)
find_path(OPENCV_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE opencv_core REQUIRED)
find_library(OPENCV_IMGPROC opencv_imgproc REQUIRED)

add_executable(halide_generator halide_generator.cpp)
target_include_directories(halide_generator SYSTEM PRIVATE ${HALIDE_INCLUDE})
target_link_libraries(halide_generator PRIVATE reference ${HALIDE_LIBRARY})

# Rows to a band, and lanes. halide_peer.cpp lists the same.
foreach(schedule "36;32" "120;32" "60;32" "60;64")
    list(JOIN schedule _ name)
    set(prefix ${CMAKE_CURRENT_BINARY_DIR}/halide_field_${name})
    add_custom_command(OUTPUT ${prefix}.a COMMAND halide_generator ${prefix} ${schedule} DEPENDS halide_generator)
    list(APPEND halide_fields ${prefix}.a)
endforeach()

add_executable(peers peers.cpp halide_peer.cpp opencv_peer.cpp turns.cpp pixel_stages.cpp ${halide_fields})
target_compile_definitions(peers PRIVATE CLEAVE_BENCH_STAGES="${CMAKE_CURRENT_SOURCE_DIR}/stages")
target_include_directories(peers SYSTEM PRIVATE ${HALIDE_INCLUDE} ${OPENCV_INCLUDE})
target_link_libraries(peers PRIVATE engine reference startup CLI11::CLI11 ${halide_fields} ${OPENCV_IMGPROC} ${OPENCV_CORE})
set_target_properties(peers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
