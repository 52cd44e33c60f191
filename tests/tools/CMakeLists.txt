# These tests look at what the build made.
pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng)
foreach(name test_frames test_mannequin)
    target_link_libraries(${name} PRIVATE sinew_io PkgConfig::png)
    target_compile_definitions(${name} PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}")
    add_dependencies(${name} mannequin sinew-frames)
endforeach()
