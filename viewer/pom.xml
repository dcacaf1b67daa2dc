<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.openpmd4j</groupId>
    <artifactId>openpmd4j</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>openpmd4j-viewer</artifactId>
  <description>Shows an openPMD series in a browser.</description>

  <properties>
    <module.name>io.openpmd4j.viewer</module.name>
    <api.none>false</api.none>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-analysis</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <!-- PageServer names this version too. The one script that is served holds all of its modules. -->
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>d3</artifactId>
      <version>7.9.0</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-backend-hdf5</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-testdata</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
