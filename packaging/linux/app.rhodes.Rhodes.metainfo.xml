<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.rhodes.Rhodes</id>
  <name>Rhodes</name>
  <summary>Plan, watch and replay AI supercomputer sites in 3D</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Rhodes draws a site's halls, racks, cable trays, cooling and power yards, and binds each object to simulated,
      live or recorded state. Lay out a site and ask what breaks, watch it on a wall, or replay an incident and ask
      what would have saved it.
    </p>
  </description>
  <launchable type="desktop-id">rhodes.desktop</launchable>
  <provides>
    <binary>rhodes</binary>
    <mediatype>application/x-rhodes-recording</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
