# A project of its own, against an installed Biotope:
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/quench
cmake_minimum_required(VERSION 3.25)
project(Quench CXX)

find_package(biotope REQUIRED)
add_executable(quench quench.cpp)
target_link_libraries(quench PRIVATE biotope::biotope)
