<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidewater</groupId>
    <artifactId>tidewater-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tidewater-formats-json-schema</artifactId>
  <name>Tidewater JSON Schema format</name>
  <description>JSON messages whose columns a JSON Schema gives.</description>

  <properties>
    <tidewater.jar.phase>test</tidewater.jar.phase>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tidewater</groupId>
      <artifactId>tidewater-formats-text</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidewater</groupId>
      <artifactId>tidewater-formats-registry</artifactId>
    </dependency>

    <!-- Only to compile against. At run time it is the relocated copy in core. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <optional>true</optional>
    </dependency>

    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>3.0.9</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tidewater</groupId>
      <artifactId>tidewater-local-services</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <artifactSet>
            <includes>
              <include>${project.groupId}:${project.artifactId}</include>
            </includes>
          </artifactSet>
          <relocations>
            <relocation>
              <pattern>com.fasterxml.jackson</pattern>
              <shadedPattern>dev.tidewater.shaded.com.fasterxml.jackson</shadedPattern>
            </relocation>
          </relocations>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
