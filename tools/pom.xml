<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.foldlog</groupId>
    <artifactId>foldlog-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>foldlog-tools</artifactId>
  <packaging>pom</packaging>
  <description>The command line, the server, the benchmarks and what the tests share.</description>

  <modules>
    <module>test-support</module>
    <module>protocol</module>
    <module>server</module>
    <module>cli</module>
    <module>benchmarks</module>
  </modules>
</project>
