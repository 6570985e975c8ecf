find_package(Vulkan REQUIRED COMPONENTS glslangValidator)

rhodes_target(rhodes_render LINKS rhodes_twin Vulkan::Vulkan HEADERS ${RHODES_STANDARD_HEADERS} <vulkan/vulkan_core.h>)

# Each shader becomes a header that holds its SPIR-V as an array, such as surfaceVert.
set(spirv ${CMAKE_CURRENT_BINARY_DIR}/generated/spirv)
file(MAKE_DIRECTORY ${spirv})
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.vert shaders/*.frag)
file(GLOB shared_code CONFIGURE_DEPENDS shaders/*.glsl)
foreach(shader ${shaders})
    cmake_path(GET shader FILENAME file)
    string(REPLACE ".vert" "Vert" array ${file})
    string(REPLACE ".frag" "Frag" array ${array})
    add_custom_command(OUTPUT ${spirv}/${file}.h DEPENDS ${shader} ${shared_code}
        COMMAND Vulkan::glslangValidator --quiet --target-env vulkan1.1 --vn ${array} -o ${spirv}/${file}.h ${shader})
    target_sources(rhodes_render PRIVATE ${spirv}/${file}.h)
endforeach()
target_include_directories(rhodes_render SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
