import org.jspecify.annotations.NullMarked;

/** The heddle command. */
@NullMarked
module dev.heddle.cli {
  requires static transitive org.jspecify;
  requires dev.heddle.apps;
  requires dev.heddle.control;
  requires dev.heddle.formats;
  requires dev.heddle.tables;
  requires dev.heddle.viewer;
  requires info.picocli;
  requires tools.jackson.core;
}
