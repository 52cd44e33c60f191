cmake_minimum_required(VERSION 3.21)
project(sinew VERSION 0.1.0 DESCRIPTION "A ragdoll engine" LANGUAGES C)

option(SINEW_TOOLS "Build the sinew command and libsinew_io" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_TESTS "Build the tests" OFF)
option(SINEW_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/options.cmake)
include(cmake/library.cmake)
if(SINEW_TOOLS)
    include(cmake/tools.cmake)
    add_subdirectory(tools)
endif()

if(SINEW_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
