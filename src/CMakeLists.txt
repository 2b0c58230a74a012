# One library a folder. Each sees only the headers of the layers it links, so an include that
# points the wrong way fails to build.
function(cleave_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "PUBLIC;PRIVATE")
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
    set(headers ${CMAKE_CURRENT_BINARY_DIR}/include/${name}/src)
    file(MAKE_DIRECTORY ${headers})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${headers}/${name} SYMBOLIC)
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC ${headers})
    target_link_libraries(${name} PUBLIC ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
endfunction()

cleave_layer(core PUBLIC fmt::fmt)
cleave_layer(platform PUBLIC core)
cleave_layer(media PUBLIC core PRIVATE platform PkgConfig::stb PNG::PNG)
