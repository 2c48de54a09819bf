# An installed package is used if there is one; otherwise a pinned release is downloaded.
include(FetchContent)

set(INSTALL_GTEST OFF)
FetchContent_Declare(googletest
  URL https://github.com/google/googletest/archive/refs/tags/release-1.12.1.tar.gz
  URL_HASH SHA256=81964fe578e9bd7c94dfdb09c8e4d6e6759e19967e397dbea48d1c10e45d0df2
  FIND_PACKAGE_ARGS NAMES GTest)
FetchContent_Declare(rapidcheck
  URL https://github.com/emil-e/rapidcheck/archive/ff6af6fc683159deb51c543b065eba14dfcf329b.tar.gz
  URL_HASH SHA256=7ae7a8d59560f94eb68ed09fda59abd9871fe3b0cfc5acc60506de506289aa24
  FIND_PACKAGE_ARGS)
FetchContent_MakeAvailable(googletest rapidcheck)
# A source tree keeps its GoogleTest adapter apart from its other headers.
if(rapidcheck_SOURCE_DIR)
  target_include_directories(rapidcheck SYSTEM INTERFACE
    $<BUILD_INTERFACE:${rapidcheck_SOURCE_DIR}/extras/gtest/include>)
endif()

find_program(SPUR_FILECHECK REQUIRED DOC "LLVM's FileCheck"
  NAMES FileCheck FileCheck-19 FileCheck-18 FileCheck-17 FileCheck-16 FileCheck-15 FileCheck-14)
