<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: whoever imports this would import the parent's third-party versions too. -->
  <groupId>dev.tidewater</groupId>
  <artifactId>tidewater-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Tidewater BOM</name>
  <description>One version for all of Tidewater's published artifacts.</description>
  <url>${tidewater.url}</url>
  <inceptionYear>2027</inceptionYear>

  <developers>
    <developer>
      <name>The Tidewater authors</name>
    </developer>
  </developers>

  <scm>
    <connection>scm:git:${tidewater.url}</connection>
    <url>${tidewater.url}</url>
  </scm>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-formats-text</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-formats-parquet</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-formats-registry</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-formats-avro</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-formats-protobuf</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-formats-json-schema</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-formats-debezium</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-connectors-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-connectors-files</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-metrics-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-connectors-singlestore</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-connectors-iceberg</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-engine-embedded</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-engine-flink</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-engine-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidewater</groupId>
        <artifactId>tidewater-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <!-- For S3. Its version must be that of the Iceberg in tidewater-runtime. -->
      <dependency>
        <groupId>org.apache.iceberg</groupId>
        <artifactId>iceberg-aws-bundle</artifactId>
        <version>1.12.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- Lets `spotless:apply` pass over this module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <!-- Published POMs stand alone, with every version and address filled in. -->
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>flatten-maven-plugin</artifactId>
            <version>1.8.0</version>
            <configuration>
              <flattenMode>bom</flattenMode>
              <pomElements>
                <url>interpolate</url>
                <scm>interpolate</scm>
              </pomElements>
            </configuration>
            <executions>
              <execution>
                <phase>process-resources</phase>
                <goals>
                  <goal>flatten</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
