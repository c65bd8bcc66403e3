# cmake -S . -B build -DUSM_TARGET_NAME=mine && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(usm-starter LANGUAGES CXX)

set(USM_TARGET_NAME starter CACHE STRING "The name of the target, as in `usm-ssa -t NAME`")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# The hint finds the installation while this folder is inside it. For a copy, set CMAKE_PREFIX_PATH.
find_package(usm REQUIRED COMPONENTS core HINTS "${PROJECT_SOURCE_DIR}/../../..")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(plugin MODULE ${sources})
# Only for #include "...", or features.h would hide the C library's <features.h>.
target_compile_options(plugin PRIVATE "-iquote${PROJECT_SOURCE_DIR}/src")
target_link_libraries(plugin PRIVATE usm::core)
usm_compile_by_folder(plugin)
# Remove COPY_OF once the instructions or the calling convention differ from riscv64's.
usm_target(plugin NAME ${USM_TARGET_NAME} NAMESPACE starter COPY_OF riscv64)
