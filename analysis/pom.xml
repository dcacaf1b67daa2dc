<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.openpmd4j</groupId>
    <artifactId>openpmd4j</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>openpmd4j-analysis</artifactId>
  <description>SI values, selections and statistics of openPMD fields and particles.</description>

  <properties>
    <module.name>io.openpmd4j.analysis</module.name>
    <api.none>false</api.none>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-backend-hdf5</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-backend-bp</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-testdata</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
