add_library(sinew_test_story STATIC story.c)
sinew_set_options(sinew_test_story)
target_link_libraries(sinew_test_story PUBLIC sinew_test_support)
foreach(name test_rollback test_stored test_saved_characters)
    target_link_libraries(${name} PRIVATE sinew_test_story)
endforeach()
target_compile_definitions(test_stored PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

# Built on request, with clang. docs/snapshots.md says how to run it.
add_executable(fuzz_stored EXCLUDE_FROM_ALL fuzz_stored.c)
sinew_set_options(fuzz_stored)
target_link_libraries(fuzz_stored PRIVATE sinew_test_story)
target_link_options(fuzz_stored PRIVATE -fsanitize=fuzzer)
