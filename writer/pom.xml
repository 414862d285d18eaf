<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.foldlog</groupId>
    <artifactId>foldlog-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>foldlog-writer</artifactId>
  <description>Operations and queues, decided against state and appended to the log.</description>

  <properties>
    <module.name>dev.foldlog.writer</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.foldlog</groupId>
      <artifactId>foldlog-projector</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.foldlog</groupId>
      <artifactId>foldlog-test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
