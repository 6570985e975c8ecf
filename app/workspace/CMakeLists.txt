rhodes_target(rhodes_workspace MOC LINKS rhodes_twin Qt6::Core HEADERS ${RHODES_STANDARD_HEADERS} <QObject>)
