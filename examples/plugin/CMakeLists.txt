# cmake -S examples/plugin -B build/example -Dusm_DIR=$PWD/build && cmake --build build/example
cmake_minimum_required(VERSION 3.25)
project(usm-accumulator LANGUAGES CXX)

find_package(usm REQUIRED COMPONENTS core)

add_library(usm-accumulator MODULE accumulator.cpp)
set_target_properties(usm-accumulator PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
target_link_libraries(usm-accumulator PRIVATE usm::core)
