<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>flink</artifactId>
  <version>1</version>
  <description>A user's project on Flink.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <tidewater.version>0.1.0-SNAPSHOT</tidewater.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-bom</artifactId>
        <version>${tidewater.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.tidewater</groupId>
      <artifactId>tidewater-engine-flink</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidewater</groupId>
      <artifactId>tidewater-connectors-kafka</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidewater</groupId>
      <artifactId>tidewater-connectors-iceberg</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidewater</groupId>
      <artifactId>tidewater-local-services</artifactId>
      <version>${tidewater.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
