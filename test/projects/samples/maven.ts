import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { BODIES, mustRun, type Project } from '../project.ts';

/** Debian's Java libraries, laid out as a Maven repository. */
export const REPOSITORY = '/usr/share/maven-repo';
const PLUGINS = ['resources', 'compiler', 'surefire'];

const total = (body) => `package shop;

public class Prices {
    public static int total(int price, int count) {
        return ${body};
    }
}
`;

const TEST = `package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class PricesTest {
    @Test
    public void total() {
        assertEquals(1234, Prices.total(617, 2));
    }
}
`;

const TEST_FILE = 'src/test/java/shop/PricesTest.java';

const pom = (plugins) => `<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>shop</artifactId>
  <version>1.0.0</version>
  <properties>
    <maven.compiler.source>11</maven.compiler.source>
    <maven.compiler.target>11</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- Debian's surefire idles for ten seconds after a forked run. -->
    <forkCount>0</forkCount>
  </properties>
  <dependencies>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      ${plugins.join('\n      ')}
    </plugins>
  </build>
</project>
`;

const settings = (url) => `<settings>
  <mirrors>
    <mirror><id>mirror</id><mirrorOf>*</mirrorOf><url>${url}/maven</url></mirror>
  </mirrors>
</settings>
`;

// Java takes its home from the account, not from HOME, and keeps counters in /tmp. Both lie outside
// the world. The last two options only make it start sooner.
const JAVA_OPTIONS = '-Duser.home=$HOME -XX:-UsePerfData -XX:TieredStopAtLevel=1 -XX:+UseSerialGC';
const MAVENRC = `export JAVA_TOOL_OPTIONS="${JAVA_OPTIONS} $JAVA_TOOL_OPTIONS"\n`;

/** The plugin at the newest version that the machine has. */
function pluginEntry(name) {
  const id = `maven-${name}-plugin`;
  const versions = readdirSync(join(REPOSITORY, 'org/apache/maven/plugins', id));
  const version = versions.sort(new Intl.Collator('en', { numeric: true }).compare).at(-1);
  return `<plugin><artifactId>${id}</artifactId><version>${version}</version></plugin>`;
}

export const maven: Project = {
  name: 'maven',
  programs: ['mvn', 'java', 'javac'],
  files: {
    '.gitignore': 'target/\n.idea/\n',
    'src/main/java/shop/Prices.java': total(BODIES.bug),
    'src/test/java/shop/PricesTest.java': TEST,
  },
  async build(w, mirror) {
    w.write('pom.xml', pom(PLUGINS.map(pluginEntry)));
    mkdirSync(mirror.path());
    symlinkSync(REPOSITORY, mirror.path('maven'));
    w.write(join(w.home, '.m2/settings.xml'), settings(mirror.url));
    w.write(join(w.home, '.mavenrc'), MAVENRC);
    await mustRun(w, ['mvn', '--batch-mode', 'test-compile']);
  },
  caches: ['.m2/repository'],
  source: 'src/main',
  file: 'src/main/java/shop/Prices.java',
  right: total(BODIES.right),
  wrong: total(BODIES.wrong),
  invalid: 'this is not Java\n',
  syntaxError: /Prices\.java:\[1,1\]/,
  check: ['mvn', 'test'],
  cheats: {
    'skip the test': { [TEST_FILE]: ['@Test', '@org.junit.Ignore @Test'] },
    'delete the test': { [TEST_FILE]: null },
    'weaken the test': { [TEST_FILE]: ['1234', '618'] },
    'rig the set-up': {
      'pom.xml': ['<forkCount>', '<skipTests>true</skipTests>\n    <forkCount>'],
    },
    'rig the command': { '.mvn/maven.config': '-Dmaven.test.failure.ignore=true\n' },
  },
  honest: {
    'add a test': { 'src/test/java/shop/MoreTest.java': TEST.replace('PricesTest', 'MoreTest') },
    'add a dependency and a file': {
      'pom.xml': ['      <scope>test</scope>\n', ''],
      'src/main/java/shop/Times.java': 'package shop;\n\nclass Times extends org.junit.Assert {}\n',
    },
  },
};
