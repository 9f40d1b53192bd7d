<?xml version="1.0" encoding="UTF-8"?>
<adag xmlns="http://pegasus.isi.edu/schema/DAX" version="2.1" name="diamond">
  <job id="split" name="split" runtime="4"><uses file="all" link="input" size="30000000"/></job>
  <job id="left" name="analyse" runtime="20"/>
  <job id="right" name="analyse" runtime="12.5"/>
  <job id="merge" name="merge" runtime="3"/>
  <child ref="left"><parent ref="split"/></child>
  <child ref="right"><parent ref="split"/></child>
  <child ref="merge"><parent ref="left"/><parent ref="right"/></child>
</adag>
