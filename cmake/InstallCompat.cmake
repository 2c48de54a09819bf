# The component `compat`. It takes the file names of SPIRV-Tools, so it has to be asked for, unless
# a host has put Spur in that project's place.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(${CMAKE_CURRENT_LIST_DIR}/PkgConfig.cmake)

set(opt_in COMPONENT compat)
if(PROJECT_IS_TOP_LEVEL)
  list(APPEND opt_in EXCLUDE_FROM_ALL)
endif()
set(staged ${PROJECT_BINARY_DIR}/package)
set(configs ${CMAKE_INSTALL_LIBDIR}/cmake)

get_directory_property(libraries DIRECTORY compat DEFINITION libraries)
set_property(TARGET ${libraries} APPEND PROPERTY
  INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
install(TARGETS ${libraries} EXPORT spur_compat
  LIBRARY ${opt_in} ARCHIVE ${opt_in} RUNTIME ${opt_in}
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY compat/include/spirv-tools TYPE INCLUDE ${opt_in})

install(EXPORT spur_compat FILE SPIRV-ToolsTargets.cmake DESTINATION ${configs}/SPIRV-Tools
  ${opt_in})
# A host that exports its own targets from its build folder needs these exported there too.
export(EXPORT spur_compat FILE ${spirv-tools_BINARY_DIR}/SPIRV-ToolsTargets.cmake)
foreach(library IN ITEMS SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link)
  configure_file(cmake/package/compat-library.cmake.in ${staged}/${library}Config.cmake @ONLY)
  install(FILES ${staged}/${library}Config.cmake DESTINATION ${configs}/${library} ${opt_in})
endforeach()

# Clients ask for a minimum version, so it is the one that SPIRV-Tools states.
set(shared_by_all VERSION 2026.4.1 OPTIONS ${opt_in})
spur_install_pkg_config(SPIRV-Tools LIBS -lSPIRV-Tools-opt -lSPIRV-Tools-link -lSPIRV-Tools
  ${shared_by_all})
spur_install_pkg_config(SPIRV-Tools-opt LIBS -lSPIRV-Tools-opt -lSPIRV-Tools ${shared_by_all})
spur_install_pkg_config(SPIRV-Tools-link LIBS -lSPIRV-Tools-link -lSPIRV-Tools ${shared_by_all})
spur_install_pkg_config(SPIRV-Tools-shared LIBS -lSPIRV-Tools-shared ${shared_by_all})

if(SPUR_BUILD_PROGRAM)
  get_directory_property(tools DIRECTORY compat DEFINITION tools)
  get_directory_property(programs DIRECTORY compat DEFINITION programs)
  install(PROGRAMS ${programs} TYPE BIN ${opt_in})
  configure_package_config_file(cmake/package/compat-tools.cmake.in
    ${staged}/SPIRV-Tools-toolsConfig.cmake
    INSTALL_DESTINATION ${configs}/SPIRV-Tools-tools PATH_VARS CMAKE_INSTALL_BINDIR)
  install(FILES ${staged}/SPIRV-Tools-toolsConfig.cmake DESTINATION ${configs}/SPIRV-Tools-tools
    ${opt_in})
endif()
