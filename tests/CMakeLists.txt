find_package(Qt6 REQUIRED COMPONENTS Network Test)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
rhodes_target(test_support SOURCES ${support} LINKS rhodes_twin Qt6::Test)
target_link_libraries(test_support PRIVATE Qt6::Network)
target_compile_definitions(test_support PUBLIC RHODES_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
rhodes_target(test_core_main SOURCES support/mains/core_main.cpp LINKS test_support)
rhodes_target(test_widgets_main SOURCES support/mains/widgets_main.cpp LINKS test_support Qt6::Widgets)

# rhodes_tests(NAME [WIDGETS] LINKS library...) makes the program test_NAME of the current folder.
function(rhodes_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "WIDGETS" "" "LINKS")
    set(main test_core_main)
    set(headers ${RHODES_STANDARD_HEADERS} <QTest>)
    if(arg_WIDGETS)
        set(main test_widgets_main)
        list(APPEND headers <QtWidgets>)
    endif()
    rhodes_target(test_${name} PROGRAM MOC LINKS ${main} ${arg_LINKS} HEADERS ${headers})
    # The tests' own code need not be fast, and compiles in a third of the time like this.
    target_compile_options(test_${name} PRIVATE -O0)
    # Qt 6.4's crash handler can loop for ever in a test that has aborted.
    add_test(NAME ${name} COMMAND test_${name} -nocrashhandler)
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
    if(arg_WIDGETS)
        # Windows on one display would cover each other, and steal the keyboard.
        set_tests_properties(${name} PROPERTIES RESOURCE_LOCK display)
    endif()
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

add_test(NAME references COMMAND ${PROJECT_SOURCE_DIR}/packaging/references.py --check)
