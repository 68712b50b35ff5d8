<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout belongs to the formatter. These rules cover what it cannot see. -->
<module name="Checker">
  <module name="SuppressWarningsFilter"/>
  <module name="SuppressionSingleFilter">
    <property name="checks" value="MissingJavadoc"/>
    <property name="files" value="[\\/]src[\\/]test[\\/]|[\\/]src[\\/]main[\\/].*[\\/]internal[\\/]"/>
  </module>

  <module name="TreeWalker">
    <module name="SuppressWarningsHolder"/>

    <module name="AvoidStarImport"/>
    <module name="IllegalImport">
      <property name="illegalPkgs" value="sun, org.apache.iceberg.shaded, org.apache.iceberg.relocated, dev.tidewater.shaded"/>
      <!-- It would switch NullAway off. -->
      <property name="illegalClasses" value="org.jspecify.annotations.NullUnmarked"/>
    </module>

    <module name="PackageName">
      <property name="format" value="^dev\.tidewater(\.[a-z][a-z0-9]*)*$"/>
    </module>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="LocalVariableName"/>
    <module name="OneTopLevelClass"/>
    <module name="ModifierOrder"/>

    <module name="NeedBraces"/>
    <module name="EqualsHashCode"/>
    <module name="StringLiteralEquality"/>
    <module name="FallThrough"/>
    <module name="EmptyCatchBlock"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="UnusedLocalVariable"/>
    <module name="TodoComment">
      <property name="format" value="\b(TO[D]O|FIX[M]E)\b"/>
    </module>

    <module name="MissingJavadocType"/>
    <module name="MissingJavadocMethod">
      <property name="tokens" value="METHOD_DEF, ANNOTATION_FIELD_DEF"/>
    </module>
    <module name="InvalidJavadocPosition"/>

    <!-- jqwik has no setting for a default seed. -->
    <module name="MatchXpath">
      <property name="query"
          value="//ANNOTATION[IDENT[@text='Property'] and not(ANNOTATION_MEMBER_VALUE_PAIR/IDENT[@text='seed'])]"/>
      <message key="matchxpath.match" value="Seed this property so that every run is the same: @Property(seed = &quot;1&quot;)."/>
    </module>
  </module>
</module>
