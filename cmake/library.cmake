# libsinew, static and shared, from one set of objects. Each layer is a folder of src/.
set(layers base math collision dynamics anim rig character scene)
list(TRANSFORM layers REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c" OUTPUT_VARIABLE patterns)
file(GLOB core_sources CONFIGURE_DEPENDS ${patterns})

function(sinew_add_objects target)
    add_library(${target} OBJECT ${ARGN})
    sinew_set_options(${target})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(${target} PRIVATE SN_BUILD_SHARED)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endfunction()

sinew_add_objects(sinew_core ${core_sources})
set(objects $<TARGET_OBJECTS:sinew_core>)

# The solver's kernels are compiled once for each instruction set that the target may have.
set(simd_paths plain)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    list(APPEND simd_paths sse2 avx2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
    list(APPEND simd_paths neon)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^wasm")
    list(APPEND simd_paths wasm)
endif()
set(flags_avx2 $<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2>)
set(flags_wasm -msimd128)
# The fallback is kept small: inlined and unrolled, it takes minutes to compile.
set(flags_plain $<$<NOT:$<OR:$<BOOL:${MSVC}>,$<CONFIG:Debug>>>:-Os>)

file(GLOB kernel_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/dynamics/solver/*.c)
foreach(path IN LISTS simd_paths)
    string(TOUPPER ${path} upper)
    sinew_add_objects(sinew_solver_${path} ${kernel_sources})
    target_compile_definitions(sinew_solver_${path} PRIVATE SN_WIDE_${upper})
    target_compile_options(sinew_solver_${path} PRIVATE ${flags_${path}})
    target_compile_definitions(sinew_core PRIVATE SN_HAVE_${upper})
    list(APPEND objects $<TARGET_OBJECTS:sinew_solver_${path}>)
endforeach()

function(sinew_add_library target kind)
    add_library(${target} ${kind} ${objects})
    add_library(sinew::${target} ALIAS ${target})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    if(UNIX)
        target_link_libraries(${target} PUBLIC m)
    endif()
    set(libraries ${libraries} ${target} PARENT_SCOPE)
endfunction()

set(libraries)
sinew_add_library(sinew STATIC)
get_property(shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(shared_libraries)
    sinew_add_library(sinew_shared SHARED)
    set_target_properties(sinew_shared PROPERTIES OUTPUT_NAME sinew VERSION ${PROJECT_VERSION} SOVERSION 0
        ARCHIVE_OUTPUT_NAME sinew_shared) # On Windows, the import library would overwrite the static one.
endif()
