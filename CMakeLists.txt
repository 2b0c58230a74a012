cmake_minimum_required(VERSION 3.25)
project(cleave VERSION 0.1.0 LANGUAGES C CXX)

option(CLEAVE_TESTS "Build the tests" OFF)
option(CLEAVE_PEERS "Build the benchmark against Halide and OpenCV" OFF)
option(CLEAVE_FUZZ "Build the fuzzers, with Clang and sanitizers" OFF)
set(CLEAVE_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")
option(CLEAVE_WERROR "Treat warnings as errors" OFF)
option(CMAKE_UNITY_BUILD "Compile each folder as one unit, which is quicker from scratch" ${LINUX})

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions stay on: the time goes into kernels, not host code.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(NOT CMAKE_UNITY_BUILD)
    # Each file then has to include all that it uses, and clang-tidy can read it.
    set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(LINUX)
    # The bundle links the same objects into a shared library.
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    add_compile_options(-fno-semantic-interposition)
    # Some packages ask for this flag, and a precompiled header is usable only if all units agree on it.
    add_compile_options(-pthread)
endif()

include(third_party/dependencies.cmake)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -Wno-error=invalid-pch $<$<BOOL:${CLEAVE_WERROR}>:-Werror>)
if(WIN32)
    add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _FILE_OFFSET_BITS=64)
endif()
if(CLEAVE_FUZZ)
    set(CLEAVE_SANITIZE address,undefined)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(CLEAVE_SANITIZE)
    # Optimising instrumented code takes longer than it saves the tests.
    add_compile_options($<IF:$<BOOL:${CLEAVE_FUZZ}>,-O1,-O0> -g1 -fsanitize=${CLEAVE_SANITIZE}
                        -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=${CLEAVE_SANITIZE})
endif()
add_subdirectory(src)
include(packaging/install.cmake)
if(LINUX)
    include(packaging/bundle/bundle.cmake)
elseif(WIN32)
    target_sources(cleave PRIVATE packaging/windows/discrete_gpu.c)
    target_link_libraries(startup PRIVATE winmm)
endif()

if(CLEAVE_TESTS)
    add_subdirectory(examples)
    enable_testing()
    add_subdirectory(tests)
endif()
