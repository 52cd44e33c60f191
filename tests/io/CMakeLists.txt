add_library(sinew_test_files STATIC sample.c)
sinew_set_options(sinew_test_files)
target_link_libraries(sinew_test_files PUBLIC sinew_io sinew_test_support)
foreach(name test_gltf_read test_gltf_write)
    target_link_libraries(${name} PRIVATE sinew_test_files)
endforeach()

# Built on request, with clang. docs/command-line.md says how to run it.
add_executable(fuzz_gltf EXCLUDE_FROM_ALL fuzz_gltf.c)
sinew_set_options(fuzz_gltf)
target_link_libraries(fuzz_gltf PRIVATE sinew_io)
target_link_options(fuzz_gltf PRIVATE -fsanitize=fuzzer)
