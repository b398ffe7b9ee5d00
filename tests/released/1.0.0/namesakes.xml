<?xml version="1.0" encoding="UTF-8"?>
<coverage line-rate="0.7500" branch-rate="0.0" complexity="0" lines-covered="3" lines-valid="4" branches-covered="0" branches-valid="0" version="covfold 1.0.0" timestamp="1700000000">
<sources><source>/</source>
</sources>
<packages>
<package name="project" line-rate="0.7500" branch-rate="0.0" complexity="0"><classes>
<class name="a_cc" filename="project/a.cc" line-rate="1.0" branch-rate="0.0" complexity="0">
<methods><method name="(unnamed)" signature="" line-rate="1.0" branch-rate="1.0" complexity="0"><?covfold-start 0?><lines><line number="1" hits="1"/></lines></method>
<method name="A::~A()" signature="" line-rate="0.0" branch-rate="0.0" complexity="0"><lines><line number="1" hits="0"/></lines></method>
<method name="A::~A() #2" signature="" line-rate="1.0" branch-rate="1.0" complexity="0"><lines><line number="1" hits="2"/></lines></method>
<method name="double max&#60;double&#62;(double, double)" signature="" line-rate="1.0" branch-rate="1.0" complexity="0"><?covfold-start 3?><lines><line number="4" hits="4"/></lines></method>
<method name="int max&#60;int&#62;(int, int)" signature="" line-rate="1.0" branch-rate="1.0" complexity="0"><?covfold-start 3?><lines><line number="4" hits="1"/></lines></method>
</methods>
<lines><line number="1" hits="2"/>
<line number="4" hits="5"/>
</lines>
</class>
<class name="a_js" filename="project/a.js" line-rate="0.5000" branch-rate="0.0" complexity="0">
<methods><method name="f" signature="" line-rate="1.0" branch-rate="1.0" complexity="0"><?covfold-start 1?><lines><line number="2" hits="1"/></lines></method>
<method name="f #2" signature="" line-rate="0.0" branch-rate="0.0" complexity="0"><lines><line number="3" hits="0"/></lines></method>
</methods>
<lines><line number="2" hits="1"/>
<line number="3" hits="0"/>
</lines>
</class>
</classes>
</package>
</packages>
</coverage>
