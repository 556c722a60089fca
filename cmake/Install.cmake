# `cmake --install`, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)

# The reference of the commands is their --help.
set(spinctl_page "${CMAKE_BINARY_DIR}/spinctl.1")
add_custom_command(OUTPUT "${spinctl_page}"
  COMMAND sh man/make-spinctl-page $<TARGET_FILE:spinctl> "${spinctl_page}"
  DEPENDS spinctl man/make-spinctl-page man/help-to-man.sed man/spinctl.1.in
  WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}" VERBATIM)
add_custom_target(manual ALL DEPENDS "${spinctl_page}")

# spinctl looks for the other two beside itself.
install(TARGETS spind spinctl spind-web)
install(FILES systemd/spind.service systemd/spind.socket systemd/spind-web.service
              systemd/spind-web.socket DESTINATION lib/systemd/system)
install(FILES systemd/spind.sysusers DESTINATION lib/sysusers.d RENAME spind.conf)
install(FILES packaging/apparmor-profile packaging/nginx.conf
        DESTINATION "${CMAKE_INSTALL_DATADIR}/spind")
install(FILES packaging/spinctl.bash RENAME spinctl
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES "${spinctl_page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES man/spind.json.5 man/spind-task.5 DESTINATION "${CMAKE_INSTALL_MANDIR}/man5")
install(FILES man/spind.8 DESTINATION "${CMAKE_INSTALL_MANDIR}/man8")
install(DIRECTORY docs tasks TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
# The editor is built into spind-web.
install(FILES /usr/share/doc/libjs-codemirror/copyright TYPE DOC RENAME copyright.codemirror OPTIONAL)

# The unit reads /etc under either system prefix. An admin's file is never replaced.
install(CODE "set(defaults \"${CMAKE_SOURCE_DIR}/config/spind.json\")")
install(CODE [[
  string(REGEX REPLACE "^/usr(/local)?/*$" "" root "${CMAKE_INSTALL_PREFIX}")
  if(NOT EXISTS "$ENV{DESTDIR}${root}/etc/spind/spind.json")
    file(INSTALL "${defaults}" DESTINATION "${root}/etc/spind")
  endif()
]])

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "The spind authors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "spind checks LTL formulas on traces and Promela models with SPIN, and TLA+ specs
with TLC, for a whole lab at once. It keeps every result and marks classes.
spinctl is its client.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "spin, gcc, libc6-dev, bubblewrap (>= 0.8), libsqlite3-0 (>= 3.38), init-system-helpers")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS tcc)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "default-jre-headless, slurm-client, sqlite3, bash-completion, nginx, xdg-utils")
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_SOURCE_DIR}/packaging/debian/*")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
