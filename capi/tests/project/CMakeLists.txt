# `fire` links the static library. The rest take the shared one, which is seconds quicker.
cmake_minimum_required(VERSION 3.20)
project(motes_tests LANGUAGES C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}")
# Otherwise an imported target's header counts as the system's, and gets no warnings.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Werror)

add_subdirectory(../../example example)
set_property(TARGET impacts PROPERTY LINK_LIBRARIES host motes::shared)
find_package(Threads REQUIRED)

add_executable(api main.c rig.c culling.c events.c lending.c lighting.c memory.c passes.c
                   reading.c refusals.c steering.c views.c threads.cpp ../../example/glue.c)
target_link_libraries(api PRIVATE host motes::shared Threads::Threads m)
