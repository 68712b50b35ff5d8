<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidewater</groupId>
    <artifactId>tidewater-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tidewater-connectors-iceberg</artifactId>
  <name>Tidewater Iceberg connector</name>
  <description>Iceberg catalogs, and their tables as sources and sinks.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tidewater</groupId>
      <artifactId>tidewater-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidewater</groupId>
      <artifactId>tidewater-formats-parquet</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
    </dependency>
    <!-- For the Hadoop catalog and Iceberg's readers. -->
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <scope>runtime</scope>
    </dependency>

    <dependency>
      <groupId>dev.tidewater</groupId>
      <artifactId>tidewater-local-services</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tidewater</groupId>
      <artifactId>tidewater-engine-embedded</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tidewater</groupId>
      <artifactId>tidewater-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tidewater</groupId>
      <artifactId>tidewater-formats-parquet</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-aws-bundle</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
