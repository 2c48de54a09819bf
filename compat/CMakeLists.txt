# To a host that adds Spur as a subdirectory, this folder is the root of SPIRV-Tools.
set(spirv-tools_SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR} CACHE INTERNAL "Has include/ and CHANGES")
set(spirv-tools_BINARY_DIR ${CMAKE_CURRENT_BINARY_DIR} CACHE INTERNAL "Has lib/ and bin/")

# The build folder is laid out like an installation, unless a host says where its files go.
set(prefix ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/spirv-tools/*)
foreach(header IN LISTS headers)
  configure_file(${header} ${prefix}/${header} COPYONLY)
endforeach()
if(NOT CMAKE_ARCHIVE_OUTPUT_DIRECTORY)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${prefix}/lib)
endif()
if(NOT CMAKE_LIBRARY_OUTPUT_DIRECTORY)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${prefix}/lib)
endif()
if(NOT CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${prefix}/bin)
endif()

include(Libraries.cmake)
if(SPUR_BUILD_PROGRAM)
  include(Programs.cmake)
endif()
