include(CMakeFindDependencyMacro)
find_dependency(Threads)

include("${CMAKE_CURRENT_LIST_DIR}/spurTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SpurOptimize.cmake")
