rhodes_target(rhodes_drawing LINKS rhodes_render rhodes_workspace Qt6::Gui)
