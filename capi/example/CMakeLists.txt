cmake_minimum_required(VERSION 3.20)
project(motes_example LANGUAGES C)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)

find_package(Vulkan REQUIRED)
add_subdirectory(.. motes)

add_library(host STATIC host.c)
target_include_directories(host PUBLIC .)
target_link_libraries(host PUBLIC Vulkan::Vulkan)

foreach(name fire impacts)
  add_executable(${name} ${name}.c glue.c)
  target_link_libraries(${name} PRIVATE host motes::motes)
endforeach()
