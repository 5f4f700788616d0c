# Run when the component `libraries` is installed: copies the small libraries that `program` needs.
# The C and C++ runtimes and X11 are left to the system, whose drivers are built against them.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|X[A-Za-z0-9]*|GL.*)\\.so")
foreach(library IN LISTS libraries)
  get_filename_component(name ${library} NAME)
  file(REAL_PATH ${library} real)
  file(INSTALL ${real} DESTINATION ${CMAKE_INSTALL_PREFIX}/lib/biotope RENAME ${name})

  # Their licences ask to travel with them.
  get_filename_component(real_name ${real} NAME)
  execute_process(COMMAND dpkg-query --search "*/${real_name}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  if(EXISTS /usr/share/doc/${owner}/copyright)
    file(REAL_PATH /usr/share/doc/${owner}/copyright licence)
    file(INSTALL ${licence} DESTINATION ${CMAKE_INSTALL_PREFIX}/share/doc/biotope/licences
         RENAME ${owner})
  else()
    message(WARNING "No licence was found for ${name}: add it before passing the archive on")
  endif()
endforeach()
