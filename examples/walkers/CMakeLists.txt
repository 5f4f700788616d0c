# The whole program, with one more world.
add_executable(biotope-walkers ${PROJECT_SOURCE_DIR}/host/app/main.cpp cpu.cpp
               $<$<BOOL:${BIOTOPE_HAS_CUDA}>:cuda.cu>)
target_link_libraries(biotope-walkers PRIVATE biotope_app)
