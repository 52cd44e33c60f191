# Each tests/<area>/test_<topic>.c is one cmocka program, linked with everything in tests/support.
find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(sinew_test_support STATIC ${support_sources})
sinew_set_options(sinew_test_support)
target_include_directories(sinew_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sinew_test_support PUBLIC sinew PkgConfig::cmocka)

file(GLOB test_sources CONFIGURE_DEPENDS */test_*.c)
foreach(source IN LISTS test_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    sinew_set_options(${name})
    target_link_libraries(${name} PRIVATE sinew_test_support)
    add_test(NAME ${name} COMMAND ${name})
endforeach()
add_subdirectory(tools)
