find_package(Catch2 REQUIRED)

add_library(test_main STATIC support/main.cpp)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_main PUBLIC Catch2::Catch2)

if(CLEAVE_PEERS)
    add_subdirectory(bench)
endif()

option(CLEAVE_SLOW_TESTS "Have ctest run the cases that are marked as slow too" ON)
if(NOT CLEAVE_SLOW_TESTS)
    # Given any filter, Catch2 2 would run the hidden cases as well.
    set(catch_selection "~[slow]~[.]")
    set(pytest_selection -m "not slow")
endif()

# One test program a folder, from every source file in it.
function(cleave_tests folder)
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${folder}/*.cpp)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE test_main ${ARGN})
    target_compile_definitions(${folder}_tests PRIVATE CLEAVE_FIXTURES="${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fixtures")
    add_test(NAME ${folder} COMMAND ${folder}_tests ${catch_selection})
endfunction()

cleave_tests(unit doctor lessons show embedded)
cleave_tests(device lessons player render reference startup)
target_compile_definitions(device_tests PRIVATE CLEAVE_PROGRAM="$<TARGET_FILE:cleave>")
add_dependencies(device_tests cleave)
target_link_libraries(unit_tests PRIVATE preview)
target_link_libraries(device_tests PRIVATE preview)
cleave_tests(files media startup codecs)
target_compile_definitions(files_tests PRIVATE CLEAVE_SAMPLES="${PROJECT_SOURCE_DIR}/../shared/samples")
# The samples are not part of the project. As a test of their own, ctest can show them as skipped.
add_test(NAME samples COMMAND files_tests [samples])
set_tests_properties(samples PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)

# What the demos' benchmark compares with.
foreach(reference plain_nbody plain_mandelbrot)
    add_executable(${reference} bench/${reference}.cpp)
    set_target_properties(${reference} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()

add_library(save_killer MODULE faults/save_killer.cpp)
target_link_libraries(save_killer PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(fuzz)
add_subdirectory(layer)
# The layer polices GL by replacing GLAD's function pointers, so it must be able to find them.
target_link_options(cleave PRIVATE LINKER:--export-dynamic-symbol=glad_gl*)

add_library(keep_loaded OBJECT support/keep_loaded.cpp)
if(CLEAVE_SANITIZE)
    foreach(program cleave layer_client device_tests)
        target_link_libraries(${program} PRIVATE keep_loaded)
    endforeach()
    # It is only the judge, and unoptimised it would take most of the time.
    target_compile_options(reference PRIVATE -O2 -fno-sanitize=all)
endif()

# Folders of pytest cases. They get a display of their own, and find the programs through CLEAVE_BUILD.
function(cleave_pytest folder)
    add_test(NAME ${folder}
             COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 2600x1500x24 -noreset"
                     /usr/bin/python3 -m pytest -q -rs -p no:cacheprovider ${pytest_selection}
                     ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    set_tests_properties(${folder} PROPERTIES ENVIRONMENT "CLEAVE_BUILD=${PROJECT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1")
endfunction()

# Until ctest has timed them, it starts them in this order. The longest come first, so that no core idles at the end.
foreach(folder commands language compiler window demos faults limits media rusticl oclgrind library gpu lessons model sharing doctor docs
               package released layer dev)
    cleave_pytest(${folder})
endforeach()
