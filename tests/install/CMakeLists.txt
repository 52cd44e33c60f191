# A C++ host of the installed shared library.
cmake_minimum_required(VERSION 3.21)
project(sinew_host LANGUAGES CXX)
find_package(sinew 0.1 REQUIRED)

add_executable(host host.cpp)
target_link_libraries(host PRIVATE sinew::sinew_shared)
