find_package(Qt6 QUIET OPTIONAL_COMPONENTS Quick Quick3D)
if(NOT TARGET Qt6::Quick3D)
    return()
endif()

rhodes_target(bench_quick3d PROGRAM LINKS Qt6::Quick Qt6::Quick3D fmt::fmt)
