find_package(fmt CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

biotope_library(biotope_sim)
target_include_directories(biotope_sim PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(biotope_sim SYSTEM PUBLIC ${RANDOM123_INCLUDE_DIR})
target_link_libraries(biotope_sim PUBLIC glm::glm fmt::fmt ${CMAKE_DL_LIBS})
