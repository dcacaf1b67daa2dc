<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.openpmd4j</groupId>
    <artifactId>openpmd4j</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>openpmd4j-bench</artifactId>
  <description>Workloads for measuring the library, and the tests that kill them.</description>

  <properties>
    <module.name>io.openpmd4j.bench</module.name>
    <bundle>${project.build.directory}/bench.jar</bundle>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-backend-hdf5</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-backend-zarr</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-backend-bp</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-backend-json</artifactId>
      <scope>runtime</scope>
    </dependency>
    <!-- The libraries that a Java user would pick instead. -->
    <dependency>
      <groupId>io.jhdf</groupId>
      <artifactId>jhdf</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.zarr</groupId>
      <artifactId>zarr-java</artifactId>
      <version>0.0.9</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- Only Zarr-Java's own runs have it, from the script "setup". -->
    <dependency>
      <groupId>edu.ucar</groupId>
      <artifactId>cdm</artifactId>
      <version>4.5.5</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.openpmd4j</groupId>
      <artifactId>openpmd4j-testdata</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <id>bundle</id>
            <configuration>
              <transformers combine.children="append">
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>io.openpmd4j.bench.Main</mainClass>
                  <manifestEntries>
                    <Multi-Release>true</Multi-Release>
                    <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
