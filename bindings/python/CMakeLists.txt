# The wheel's contents. scikit-build-core runs this, with the settings in pyproject.toml.
cmake_minimum_required(VERSION 3.25)
project(spur_python LANGUAGES CXX)

# `make wheel` names an installation, which saves building the library again.
if(spur_ROOT)
  find_package(spur REQUIRED)
else()
  set(SPUR_BUILD_COMPAT OFF)
  add_subdirectory(../.. spur)
endif()

find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_native STABLE_ABI ${sources})
target_link_libraries(_native PRIVATE spur::spur)
if(LINUX)
  target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
endif()

install(TARGETS _native LIBRARY DESTINATION spur)
install(PROGRAMS $<TARGET_FILE:spur::program> DESTINATION ${SKBUILD_SCRIPTS_DIR})
