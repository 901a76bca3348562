# A project whose one algorithm is a copy of version 0.1's increment, renamed to `plus`.
cmake_minimum_required(VERSION 3.25)
project(Copy LANGUAGES CXX)

find_package(triptych 0.1 REQUIRED)
if(TRIPTYCH_HAS_CUDA)
  enable_language(CUDA)
endif()

add_executable(plus main.cpp algorithms/plus/plus.cpp algorithms/plus/cpu/variants.cpp
                    algorithms/plus/gl/variants.cpp)
if(TRIPTYCH_HAS_CUDA)
  target_sources(plus PRIVATE algorithms/plus/cuda/variants.cu)
endif()
target_include_directories(plus PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(plus PRIVATE triptych::harness)
triptych_embed(plus algorithms/plus/gl/add.comp)
