rhodes_target(rhodes_drawing LINKS rhodes_twin Qt6::Gui)
