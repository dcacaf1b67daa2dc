<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries would reach every project that imports it. -->
  <groupId>io.openpmd4j</groupId>
  <artifactId>openpmd4j-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <description>Gives all artifacts of openpmd4j one version.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.openpmd4j</groupId>
        <artifactId>openpmd4j-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.openpmd4j</groupId>
        <artifactId>openpmd4j-backend-hdf5</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.openpmd4j</groupId>
        <artifactId>openpmd4j-backend-zarr</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.openpmd4j</groupId>
        <artifactId>openpmd4j-backend-bp</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.openpmd4j</groupId>
        <artifactId>openpmd4j-backend-json</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.openpmd4j</groupId>
        <artifactId>openpmd4j-storage-s3</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.openpmd4j</groupId>
        <artifactId>openpmd4j-analysis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.openpmd4j</groupId>
        <artifactId>openpmd4j-viewer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.openpmd4j</groupId>
        <artifactId>openpmd4j-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
