# find_package(redux) gives the target redux::redux. The paths start from this file, so the installation may move.
if(NOT TARGET redux::redux)
  get_filename_component(redux_LIBRARY_DIR "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
  find_library(redux_LIBRARY redux PATHS "${redux_LIBRARY_DIR}" NO_DEFAULT_PATH)
  find_path(redux_INCLUDE_DIR redux.h HINTS "${redux_LIBRARY_DIR}/../include" "${redux_LIBRARY_DIR}/../../include")
  if(NOT redux_LIBRARY OR NOT redux_INCLUDE_DIR)
    set(redux_FOUND FALSE)
    set(redux_NOT_FOUND_MESSAGE "libredux or redux.h is missing; set redux_LIBRARY and redux_INCLUDE_DIR")
    return()
  endif()
  add_library(redux::redux UNKNOWN IMPORTED)
  set_target_properties(redux::redux PROPERTIES
    IMPORTED_LOCATION "${redux_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${redux_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES "m;pthread;${CMAKE_DL_LIBS}")
endif()
