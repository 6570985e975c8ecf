<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-rhodes-recording">
    <comment>Rhodes recording</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="rhodes"/>
    <glob pattern="*.rhodes"/>
  </mime-type>
</mime-info>
