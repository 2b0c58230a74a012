# Code that differs between operating systems is in subfolders that are named for them.
if(WIN32)
    set(other_systems "posix|linux|macos")
elseif(APPLE)
    set(other_systems "linux|windows")
else()
    set(other_systems "macos|windows")
endif()

# Parsing the standard library takes a third of each unit's time, so that is done once.
file(CONFIGURE OUTPUT generated/precompiled.cpp CONTENT "")
add_library(precompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/generated/precompiled.cpp)
target_link_libraries(precompiled PRIVATE fmt::fmt Threads::Threads)
target_precompile_headers(precompiled PRIVATE <fmt/format.h> <fmt/ranges.h> <algorithm> <chrono> <cmath> <deque>
                          <filesystem> <functional> <future> <list> <map> <random> <set> <span> <thread> <variant>)

# Makes a library of one top folder. A library sees only the headers of the libraries that it links, so an
# include that points the wrong way fails to build.
function(cleave_library name)
    cmake_parse_arguments(PARSE_ARGV 1 library "" "" "PUBLIC;PRIVATE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/(${other_systems}|clang)/")
    add_library(${name} STATIC ${sources})
    target_precompile_headers(${name} REUSE_FROM precompiled)

    # A unity build compiles each subfolder as one unit, so that an edit rebuilds only that subfolder.
    set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        string(REGEX REPLACE "/(posix|linux|macos|windows)$" "" folder ${folder})
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()

    set(headers ${CMAKE_CURRENT_BINARY_DIR}/include/${name}/src)
    file(MAKE_DIRECTORY ${headers})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${headers}/${name} SYMBOLIC)
    target_include_directories(${name} PUBLIC ${headers})
    target_link_libraries(${name} PUBLIC ${library_PUBLIC} PRIVATE ${library_PRIVATE})
endfunction()

# What all the rest stands on.
cleave_library(core PUBLIC fmt::fmt Threads::Threads)
cleave_library(platform PUBLIC core)
cleave_library(embedded PUBLIC core)
include(embedded/embed.cmake)

# The engine. These libraries leave the process alone, so any program may link them.
cleave_library(media PUBLIC platform PRIVATE codecs nlohmann_json::nlohmann_json)
include(language/clang/clang.cmake)
cleave_library(language PUBLIC platform PkgConfig::toml PRIVATE clang_front_end cereal)
cleave_library(chain PUBLIC language)
cleave_library(catalogue PUBLIC chain PRIVATE embedded platform)
cleave_library(plan PUBLIC language)
cleave_library(compiler PUBLIC catalogue plan PRIVATE stb)
target_include_directories(compiler SYSTEM PRIVATE ${MUSTACHE_HEADERS})
cleave_library(runtime PUBLIC catalogue plan platform opencl PRIVATE embedded codecs cereal)
cleave_library(engine PUBLIC compiler runtime media PRIVATE embedded codecs nlohmann_json::nlohmann_json)
target_compile_features(engine PUBLIC cxx_std_20)
add_library(cleave::engine ALIAS engine)

# The features, each built on the engine.
cleave_library(editor PUBLIC language)
cleave_library(render PUBLIC engine)
cleave_library(debugger PUBLIC engine)
cleave_library(session PUBLIC engine editor debugger PRIVATE nlohmann_json::nlohmann_json)
cleave_library(profiler PUBLIC engine PRIVATE nlohmann_json::nlohmann_json)
cleave_library(model PUBLIC engine)
cleave_library(lessons PUBLIC profiler model PRIVATE PkgConfig::md4c)
cleave_library(display PUBLIC core glad PRIVATE embedded glfw opengl imgui)
cleave_library(interop PUBLIC runtime display PRIVATE opengl)
cleave_library(player PUBLIC session interop)
cleave_library(show PUBLIC player)
cleave_library(reference PUBLIC catalogue)
cleave_library(doctor PUBLIC engine reference PRIVATE profiler interop)
cleave_library(preview PUBLIC engine PRIVATE embedded)
target_compile_definitions(preview PRIVATE CLEAVE_VERSION="${PROJECT_VERSION}")

# The lessons race kernels against these functions, so they get all that the compiler can do.
file(GLOB baselines lessons/baselines/*.cpp)
set_source_files_properties(${baselines} PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)

# The program. Only these libraries print, exit, or change the process.
cleave_library(startup PUBLIC runtime)
cleave_library(gui PUBLIC show lessons render PRIVATE embedded startup imgui)
cleave_library(cli PRIVATE gui doctor startup CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(cli PRIVATE CLEAVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(gui PUBLIC preview)

add_executable(cleave main.cpp)
target_link_libraries(cleave PRIVATE cli)
if(WIN32)
    target_sources(cleave PRIVATE ${PROJECT_SOURCE_DIR}/packaging/windows/cleave.rc)
endif()
set_target_properties(cleave PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
