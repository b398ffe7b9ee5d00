<?xml version="1.0" encoding="UTF-8"?>
<coverage line-rate="0.6923" branch-rate="0.4444" complexity="0" lines-covered="9" lines-valid="13" branches-covered="4" branches-valid="9" version="covfold 1.0.0" timestamp="1700000000">
<sources><source>/project</source>
</sources>
<packages>
<package name="lib" line-rate="0.6667" branch-rate="0.0" complexity="0"><classes>
<class name="größe &#38; _co&#62;_c" filename="lib/größe &#38; &#60;co&#62;.c" line-rate="0.6667" branch-rate="0.0" complexity="0">
<methods><method name="size" signature="" line-rate="1.0" branch-rate="1.0" complexity="0"><lines><line number="1" hits="4"/></lines></method>
</methods>
<lines><line number="1" hits="4"/>
<line number="2" hits="0"/>
<line number="3" hits="4"/>
</lines>
</class>
</classes>
</package>
<package name="src" line-rate="0.7000" branch-rate="0.4444" complexity="0"><classes>
<class name="calc_c" filename="src/calc.c" line-rate="0.7000" branch-rate="0.4444" complexity="0">
<methods><method name="add" signature="" line-rate="1.0" branch-rate="1.0" complexity="0"><lines><line number="3" hits="2147483647"/></lines></method>
<method name="unused" signature="" line-rate="0.0" branch-rate="0.0" complexity="0"><lines><line number="11" hits="0"/></lines></method>
<method name="double max&#60;double&#62;(double, double)" signature="" line-rate="0.0" branch-rate="0.0" complexity="0"><lines><line number="16" hits="0"/></lines></method>
<method name="int max&#60;int&#62;(int, int)" signature="" line-rate="1.0" branch-rate="1.0" complexity="0"><lines><line number="16" hits="2"/></lines></method>
</methods>
<lines><line number="3" hits="2147483647"/>
<line number="4" hits="4" branch="true" condition-coverage="50% (1/2)"/>
<line number="5" hits="2" branch="true" condition-coverage="50% (1/2)"/>
<line number="6" hits="1" branch="true" condition-coverage="100% (1/1)"/>
<line number="7" hits="1" branch="true" condition-coverage="50% (1/2)"/>
<line number="8" hits="0"/>
<line number="11" hits="0"/>
<line number="12" hits="0" branch="true" condition-coverage="0% (0/2)"/>
<line number="16" hits="2"/>
<line number="17" hits="2"/>
</lines>
</class>
</classes>
</package>
</packages>
</coverage>
