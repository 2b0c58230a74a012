# `cmake --install` and the Debian package. The program holds its kernels, assets and fonts itself.
include(GNUInstallDirs)

install(TARGETS cleave)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/cleave.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/cleave.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/cleave.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# Laid out as in the source tree, so that the manual's links hold.
install(FILES README.md CHANGELOG.md CONTRIBUTING.md CREDITS.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY assets/lessons assets/puzzles DESTINATION ${CMAKE_INSTALL_DOCDIR}/assets)

# What is compiled into the program brings its licence along, in its packager's words.
foreach(package libimgui-dev libcereal-dev libcli11-dev nlohmann-json3-dev libkainjow-mustache-dev libtomlplusplus-dev libfmt-dev
                libstb-dev opencl-clhpp-headers python3-glad fonts-inter fonts-jetbrains-mono python-matplotlib-data
                libclang-19-dev llvm-19-dev)
    set(licence /usr/share/doc/${package}/copyright)
    if(IS_SYMLINK ${licence})
        file(REAL_PATH ${licence} licence)
    endif()
    install(FILES ${licence} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cleave developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "real-time GPU image processing that shows what every kernel costs")
set(CPACK_PACKAGE_DESCRIPTION "A chain of OpenCL kernels writes into an OpenGL texture each frame, and a panel
times each kernel. It has live demos, a library of filters, and lessons on
breaking work into kernels.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Drivers are loaded at run time, so no tool finds them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
include(CPack)
