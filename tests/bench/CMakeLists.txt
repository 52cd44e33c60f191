target_link_libraries(sinew_test_support PUBLIC sinew_bench)

target_link_libraries(test_bench_command PRIVATE sinew_io)
target_compile_definitions(test_bench_command PRIVATE
    SINEW="$<TARGET_FILE:sinew_cli>" QUADRUPED="${PROJECT_SOURCE_DIR}/bench/dolls/quadruped.json")
add_dependencies(test_bench_command sinew_cli)

find_package(Threads REQUIRED)
target_sources(test_pool PRIVATE ${PROJECT_SOURCE_DIR}/src/cli/pool.c)
target_link_libraries(test_pool PRIVATE sinew_io Threads::Threads)
