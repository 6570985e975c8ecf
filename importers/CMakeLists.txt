find_package(simdjson REQUIRED)

rhodes_target(rhodes_importers LINKS rhodes_twin Qt6::Core HEADERS ${RHODES_STANDARD_HEADERS} <QString>)
target_link_libraries(rhodes_importers PRIVATE simdjson::simdjson)
