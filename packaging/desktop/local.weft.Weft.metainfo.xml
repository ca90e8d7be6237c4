<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.weft.Weft</id>
  <name>Weft</name>
  <summary>Viewer for Linux kernel traces</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Weft shows what every thread and CPU did, from minutes down to nanoseconds, in recordings of LTTng, perf and
      ftrace. For any wait it can tell whom the thread waited for, and what kept that one busy.
    </p>
    <p>Its commands list events, states, statistics and latencies as text, JSON or CSV, and need no display.</p>
  </description>
  <launchable type="desktop-id">weft.desktop</launchable>
  <provides>
    <binary>weft</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
