rhodes_target(rhodes_drawing LINKS rhodes_render Qt6::Gui)
