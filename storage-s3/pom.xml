<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.openpmd4j</groupId>
    <artifactId>openpmd4j</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>openpmd4j-storage-s3</artifactId>
  <description>openPMD series in Amazon S3 and compatible object stores.</description>

  <properties>
    <!-- An automatic module, as those of the SDK are. A name should not end in a digit. -->
    <module.name>io.openpmd4j.storage.aws</module.name>
    <aws.version>2.59.7</aws.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-testdata</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>s3</artifactId>
      <version>${aws.version}</version>
      <exclusions>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>netty-nio-client</artifactId>
        </exclusion>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>apache-client</artifactId>
        </exclusion>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>apache5-client</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>url-connection-client</artifactId>
      <version>${aws.version}</version>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-backend-hdf5</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-backend-zarr</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-backend-bp</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-backend-json</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
