<?xml version="1.0" encoding="UTF-8"?>
<coverage line-rate="0.6667" branch-rate="0.5000" complexity="0" lines-covered="2" lines-valid="3" branches-covered="1" branches-valid="2" version="covfold 1.0.0" timestamp="1798205701">
<sources><source>/src</source>
</sources>
<packages>
<package name="src" line-rate="0.6667" branch-rate="0.5000" complexity="0"><classes>
<class name="a_cc" filename="src/a.cc" line-rate="0.6667" branch-rate="0.5000" complexity="0">
<methods><method name="f()" signature="" line-rate="1.0" branch-rate="1.0" complexity="0"><lines><line number="1" hits="5"/></lines>
</method>
<method name="g" signature="" line-rate="0.0" branch-rate="0.0" complexity="0"><lines><line number="1" hits="0"/></lines>
</method>
</methods>
<lines><line number="1" hits="1003"/>
<line number="2" hits="2147483647" branch="true" condition-coverage="50% (1/2)"/>
<line number="3" hits="0"/>
</lines>
</class>
</classes>
</package>
</packages>
</coverage>
