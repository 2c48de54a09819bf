# spur_install_pkg_config(<name> VERSION <version> LIBS <flag>... OPTIONS <option of install()>...)
function(spur_install_pkg_config name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" VERSION "LIBS;OPTIONS")
  list(JOIN arg_LIBS " " libs)
  # Paths start from the file's own folder, so that an installation can be moved.
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR} OUTPUT_VARIABLE libdir_to_includedir)
  set(file ${PROJECT_BINARY_DIR}/package/${name}.pc)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/package/library.pc.in ${file} @ONLY)
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig ${arg_OPTIONS})
endfunction()
