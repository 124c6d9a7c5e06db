# Gives a project that calls `add_subdirectory` on this folder the targets `motes::static` and
# `motes::shared`. `motes::motes` is whichever BUILD_SHARED_LIBS chooses.
cmake_minimum_required(VERSION 3.20)
project(motes LANGUAGES C)

set(MOTES_FEATURES "gltf;images;ply" CACHE STRING "Cargo features, from gltf, images, ply and user-code")
set(MOTES_PROFILE release CACHE STRING "The Cargo profile, whatever the project's own configuration")
set(MOTES_PREBUILT "" CACHE PATH "A folder that has the libraries already, so that Cargo is not run")

if(MOTES_PREBUILT)
  set(folder "${MOTES_PREBUILT}")
else()
  string(REGEX REPLACE "^dev$" debug profile_folder "${MOTES_PROFILE}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/cargo/${profile_folder}")
endif()
set(static "${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}motes_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
  set(shared "${folder}/motes_c.dll")
  set(import_library "${folder}/${CMAKE_IMPORT_LIBRARY_PREFIX}motes_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
else()
  set(shared "${folder}/libmotes_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set(import_library "")
endif()

# What Rust's standard library links to, and shaderc if it is there.
if(WIN32)
  set(system_libraries advapi32 bcrypt dbghelp ntdll userenv ws2_32)
else()
  find_package(Threads REQUIRED)
  set(system_libraries Threads::Threads ${CMAKE_DL_LIBS} m)
endif()
if(MOTES_FEATURES MATCHES "user-code|compile-shaders" AND NOT MSVC)
  list(APPEND system_libraries $<IF:$<PLATFORM_ID:Darwin>,c++,stdc++>)
endif()

add_library(motes::static STATIC IMPORTED GLOBAL)
set_target_properties(motes::static PROPERTIES
  IMPORTED_LOCATION "${static}"
  INTERFACE_LINK_LIBRARIES "${system_libraries}")
add_library(motes::shared SHARED IMPORTED GLOBAL)
set_target_properties(motes::shared PROPERTIES
  IMPORTED_LOCATION "${shared}"
  IMPORTED_IMPLIB "${import_library}"
  IMPORTED_NO_SONAME TRUE)
set_target_properties(motes::static motes::shared PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include")
if(BUILD_SHARED_LIBS)
  add_library(motes::motes ALIAS motes::shared)
else()
  add_library(motes::motes ALIAS motes::static)
endif()

# Cargo knows what is out of date, so it runs in every build.
if(NOT MOTES_PREBUILT)
  find_program(MOTES_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
  if(NOT MOTES_CARGO)
    message(FATAL_ERROR "Motes needs Rust from https://rustup.rs, or its libraries in MOTES_PREBUILT")
  endif()
  string(REPLACE ";" "," features "${MOTES_FEATURES}")
  add_custom_target(motes_cargo
    COMMAND "${MOTES_CARGO}" build --locked --package motes-c --profile "${MOTES_PROFILE}"
            --no-default-features "--features=${features}" --target-dir "${CMAKE_CURRENT_BINARY_DIR}/cargo"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    BYPRODUCTS "${static}" "${shared}" ${import_library}
    USES_TERMINAL VERBATIM)
  add_dependencies(motes::static motes_cargo)
  add_dependencies(motes::shared motes_cargo)
endif()
