package dev.heddle.runtime.launch;

/**
 * Adds the Vector API's module when a program first uses it. With {@code --add-modules} the JVM
 * would warn on every run and do without its AOT cache. The JDK adds its management agent to a
 * running JVM by the same call, for which {@link Launcher#JVM_OPTIONS} grant access.
 */
final class VectorApiLoader extends ClassLoader {
  private static final String MODULE = "jdk.incubator.vector";

  VectorApiLoader(ClassLoader parent) {
    super(parent);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (!name.startsWith(MODULE + ".")) {
      throw new ClassNotFoundException(name);
    }
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, MODULE);
    } catch (ReflectiveOperationException e) {
      throw new ClassNotFoundException(name + "; set HEDDLE_JAVA_OPTS=--add-modules=" + MODULE, e);
    }
    return Class.forName(name, false, getParent());
  }
}
