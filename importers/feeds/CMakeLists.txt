find_package(CURL REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Network)
find_package(simdjson REQUIRED)
pkg_check_modules(protocols REQUIRED IMPORTED_TARGET libmicrohttpd libmodbus libmosquitto libxxhash snappy)

rhodes_target(rhodes_feeds LINKS rhodes_twin Qt6::Core HEADERS ${RHODES_STANDARD_HEADERS} <QJsonObject> <mutex> <thread>)
target_link_libraries(rhodes_feeds PRIVATE CURL::libcurl OpenSSL::SSL Qt6::Network simdjson::simdjson PkgConfig::protocols)
