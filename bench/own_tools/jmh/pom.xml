<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>ciphermark</groupId>
  <artifactId>own-tools</artifactId>
  <version>1</version>

  <!-- bench/own_tools/commands.py passes bouncycastle.version, which the Java manifest pins. -->
  <properties>
    <jmh.version>1.37</jmh.version>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-generator-annprocess</artifactId>
      <version>${jmh.version}</version>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk18on</artifactId>
      <version>${bouncycastle.version}</version>
    </dependency>
  </dependencies>

  <build>
    <defaultGoal>
      org.apache.maven.plugins:maven-compiler-plugin:3.13.0:compile
      org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies
    </defaultGoal>
  </build>
</project>
