# The program that makes the mannequin, and the one that draws frames.
find_package(PkgConfig REQUIRED)
pkg_check_modules(tool_libraries REQUIRED IMPORTED_TARGET cglm glib-2.0 jansson libpng)
find_package(meshoptimizer REQUIRED)

add_library(sinew_tool_common STATIC common/tool.c)
sinew_set_options(sinew_tool_common)
target_include_directories(sinew_tool_common PUBLIC .)
target_link_libraries(sinew_tool_common PUBLIC PkgConfig::tool_libraries m)

function(sinew_add_tool folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    add_executable(sinew-${folder} ${sources})
    sinew_set_options(sinew-${folder})
    set_target_properties(sinew-${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(sinew-${folder} PRIVATE sinew_tool_common ${ARGN})
endfunction()

sinew_add_tool(mannequin meshoptimizer::meshoptimizer)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/mannequin.glb
    COMMAND sinew-mannequin ${PROJECT_BINARY_DIR}/mannequin.glb DEPENDS sinew-mannequin)
add_custom_target(mannequin ALL DEPENDS ${PROJECT_BINARY_DIR}/mannequin.glb)

sinew_add_tool(frames sinew_io)
