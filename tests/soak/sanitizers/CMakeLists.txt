set(pool_start _ZN11QThreadPool5startESt8functionIFvvEEi)
set(invoke _ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv)

rhodes_target(qt_for_tsan LINKS Qt6::Core)
target_compile_definitions(qt_for_tsan PRIVATE POOL_START="${pool_start}" INVOKE="${invoke}")
target_link_options(qt_for_tsan INTERFACE LINKER:--wrap=${pool_start} LINKER:--wrap=${invoke} LINKER:-u,__wrap_${invoke})
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "sanitize=thread")
    target_link_libraries(rhodes_twin INTERFACE qt_for_tsan)
endif()
