# The component `spur`, which is what `cmake --install` installs unless told otherwise.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(${CMAKE_CURRENT_LIST_DIR}/PkgConfig.cmake)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME spur)
set(staged ${PROJECT_BINARY_DIR}/package)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/spur)

get_target_property(library spur::spur ALIASED_TARGET)
install(TARGETS ${library} EXPORT spur INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/spur TYPE INCLUDE)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/spur)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/spur)

if(SPUR_BUILD_PROGRAM)
  install(TARGETS spur_cli EXPORT spur)
endif()

# These are made from the program's help, so it has to run here.
if(SPUR_BUILD_PROGRAM AND NOT CMAKE_CROSSCOMPILING)
  set(scripts ${PROJECT_SOURCE_DIR}/tools/docs)
  add_custom_command(OUTPUT ${staged}/spur.1 ${staged}/spur.bash
    COMMAND Python3::Interpreter -B ${scripts}/man_page.py $<TARGET_FILE:spur_cli> ${staged}/spur.1
    COMMAND Python3::Interpreter -B ${scripts}/bash_completion.py $<TARGET_FILE:spur_cli>
            ${staged}/spur.bash
    DEPENDS spur_cli ${scripts}/man_page.py ${scripts}/bash_completion.py ${scripts}/program_help.py
    COMMENT "Generating the man page and the shell completion"
    VERBATIM)
  add_custom_target(spur_manual ALL DEPENDS ${staged}/spur.1 ${staged}/spur.bash)
  install(FILES ${staged}/spur.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${staged}/spur.bash RENAME spur
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

install(EXPORT spur NAMESPACE spur:: FILE spurTargets.cmake DESTINATION ${config_dir})
write_basic_package_version_file(${staged}/spurConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/package/spurConfig.cmake ${staged}/spurConfigVersion.cmake
              cmake/SpurOptimize.cmake
  DESTINATION ${config_dir})

spur_install_pkg_config(spur VERSION ${PROJECT_VERSION} LIBS -lspur -pthread)
