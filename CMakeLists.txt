cmake_minimum_required(VERSION 3.20)
project(alphago LANGUAGES NONE)

include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  message(FATAL_ERROR "alphago needs a C++ compiler, and none was found. On Debian or Ubuntu run "
                      "`sudo apt install g++`; on macOS run `xcode-select --install`.")
endif()
enable_language(CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
option(ALPHAGO_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_STRIP_TRAILING_WHITESPACE OUTPUT_VARIABLE nanobind_ROOT)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS alphago/core/*/*.cpp)
if(ALPHAGO_SANITIZE)
  nanobind_add_module(_core NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS ${sources})
  target_compile_options(_core PRIVATE -O1 -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS
                         -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(_core PRIVATE -fsanitize=address,undefined)
else()
  nanobind_add_module(_core NOMINSIZE NOSTRIP LTO NB_SUPPRESS_WARNINGS ${sources})
endif()
target_include_directories(_core PRIVATE alphago/core)
# Without contraction a seeded search takes the same path on x86-64 and on aarch64.
target_compile_options(_core PRIVATE -Wall -Wextra -ffp-contract=off -fno-math-errno)

install(TARGETS _core LIBRARY DESTINATION alphago/core)
