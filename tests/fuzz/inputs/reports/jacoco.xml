<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report name="r"><group name="g"><package name="org/x">
<class name="org/x/Shop$Cart">
<method name="add" desc="([[ILjava/lang/String;)V" line="3"><counter type="METHOD" missed="0" covered="1"/></method>
</class>
<class name="org/x/Bare">
<method name="f" desc="()V"><counter type="METHOD" missed="1" covered="0"/></method>
<counter type="CLASS" missed="0" covered="1"/>
<method name="f" desc="(J)V"><counter type="METHOD" missed="0" covered="1"/></method>
</class>
<sourcefile name="Shop.kt">
<line nr="3" mi="0" ci="2"/><line nr="4" mi="1" ci="2" mb="1" cb="1"/><line nr="5" mi="1" ci="0"/>
</sourcefile>
</package></group></report>
