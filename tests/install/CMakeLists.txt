# A project outside Triptych, which finds it installed.
cmake_minimum_required(VERSION 3.25)
project(Outside LANGUAGES CXX)

find_package(triptych 0.1 REQUIRED)

add_executable(radiograph radiograph.cpp)
target_link_libraries(radiograph PRIVATE triptych::algorithms)

add_executable(negate negate.cpp)
target_link_libraries(negate PRIVATE triptych::harness)
triptych_embed(negate negate.comp)
