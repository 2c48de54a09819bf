# `check` builds these as projects of their own. Declaring them here gives linters their flags.
add_library(packaging_projects OBJECT EXCLUDE_FROM_ALL native/main.cpp compat/main.cpp
  host/app.cpp host/compiler.cpp)
target_link_libraries(packaging_projects PRIVATE spur::spur SPIRV-Tools)
target_compile_definitions(packaging_projects PRIVATE TOOLS_VERSION="2026.4")
